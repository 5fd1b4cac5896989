#include "lowering/spirv/translator/common/address_spaces.hpp"

namespace falx::lowering::spirv {
namespace {

constexpr unsigned only(unsigned space) { return 1U << space; }
constexpr unsigned anywhere = only(private_space) | only(global_space) | only(local_space);

bool is_entry_parameter(const llvm::Value* value) {
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(value);
  return parameter != nullptr && parameter->getParent()->hasExternalLinkage();
}

} // namespace

space_analysis::space_analysis(llvm::Module& module) {
  for (bool changed = true; std::exchange(changed, false);)
    for (llvm::Function& function : module)
      for (const llvm::Instruction& instruction : llvm::instructions(function)) changed |= update(instruction);
}

address_space space_analysis::space_of(const llvm::Value* pointer) const {
  const space_set spaces = set_of(pointer);
  if (spaces == 0) return global_space;
  return llvm::has_single_bit(spaces) ? static_cast<address_space>(llvm::countr_zero(spaces)) : generic_space;
}

bool space_analysis::may_be(const llvm::Value* pointer, address_space space) const {
  return (set_of(pointer) & only(space)) != 0;
}

// Null counts as global, because a device may put an object at address 0 of the other spaces.
space_analysis::space_set space_analysis::set_of(const llvm::Value* pointer) const {
  if (llvm::isa<llvm::UndefValue>(pointer)) return 0;
  if (const unsigned space = pointer->getType()->getPointerAddressSpace(); space != 0) return only(space);
  if (llvm::isa<llvm::ConstantPointerNull, llvm::GlobalVariable>(pointer)) return only(global_space);
  if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(pointer))
    return expression->getOperand(0)->getType()->isPointerTy() ? set_of(expression->getOperand(0)) : anywhere;
  return m_sets.lookup(pointer);
}

space_analysis::space_set space_analysis::derive(const llvm::Instruction& instruction) const {
  if (llvm::isa<llvm::AllocaInst>(instruction)) return only(private_space);
  if (llvm::isa<llvm::IntToPtrInst>(instruction) && is_entry_parameter(instruction.getOperand(0)))
    return only(global_space);
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const llvm::Function* callee = call->getCalledFunction();
    if (callee->getName() == "__falx_spirv_printf_buffer") return only(global_space);
    return callee->isDeclaration() ? anywhere : m_sets.lookup(callee);
  }
  if (!llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst, llvm::PHINode, llvm::SelectInst, llvm::FreezeInst>(
          instruction))
    return anywhere;
  space_set spaces = 0;
  for (const llvm::Value* operand : instruction.operands())
    if (operand->getType()->isPointerTy()) spaces |= set_of(operand);
  return spaces;
}

bool space_analysis::update(const llvm::Instruction& instruction) {
  bool changed = instruction.getType()->isPointerTy() && add(&instruction, derive(instruction));
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      call && !call->getCalledFunction()->isDeclaration())
    for (auto [parameter, given] : llvm::zip(call->getCalledFunction()->args(), call->args()))
      changed |= parameter.getType()->isPointerTy() && add(&parameter, set_of(given));
  if (llvm::isa<llvm::ReturnInst>(instruction) && instruction.getFunction()->getReturnType()->isPointerTy())
    changed |= add(instruction.getFunction(), set_of(instruction.getOperand(0)));
  return changed;
}

bool space_analysis::add(const llvm::Value* pointer, space_set spaces) {
  space_set& known = m_sets[pointer];
  const bool grows = (spaces & ~known) != 0;
  known |= spaces;
  return grows;
}

} // namespace falx::lowering::spirv
