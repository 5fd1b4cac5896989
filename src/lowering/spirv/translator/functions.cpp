// Which functions a kernel's module has.

#include "lowering/spirv/translator/steps.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::spirv {
namespace {

/// A function that takes pointers is inlined, to learn their address spaces, while that adds no more instructions.
constexpr std::size_t inlining_budget = 1000;

/// Lists what a constant reaches, each function after those that it calls.
class reach {
public:
  explicit reach(llvm::Constant& root) { visit(&root); }
  std::vector<llvm::GlobalObject*> objects;

private:
  void visit(llvm::Value* value) {
    auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(value);
    if (constant == nullptr || llvm::isa<llvm::ConstantData>(constant) || !m_seen.insert(constant).second) return;
    if (auto* function = llvm::dyn_cast<llvm::Function>(constant)) {
      for (llvm::Instruction& instruction : llvm::instructions(*function))
        for (llvm::Value* operand : instruction.operands()) visit(operand);
    } else {
      for (llvm::Value* operand : constant->operands()) visit(operand);
    }
    if (llvm::isa<llvm::GlobalAlias, llvm::GlobalIFunc>(constant))
      throw refusal("it uses the alias " + constant->getName());
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(constant)) objects.push_back(object);
  }

  llvm::SmallPtrSet<llvm::Constant*, 32> m_seen;
};

llvm::GlobalObject* declare_like(const llvm::GlobalObject& original, llvm::Module& module) {
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&original)) {
    auto* copy =
        llvm::Function::Create(function->getFunctionType(), function->getLinkage(), function->getName(), module);
    copy->setAttributes(function->getAttributes());
    return copy;
  }
  const auto& variable = llvm::cast<llvm::GlobalVariable>(original);
  auto* copy =
      new llvm::GlobalVariable(module, variable.getValueType(), variable.isConstant(), variable.getLinkage(), nullptr,
                               variable.getName(), nullptr, variable.getThreadLocalMode(), variable.getAddressSpace());
  copy->setAlignment(variable.getAlign());
  return copy;
}

bool needs_the_kernel(const llvm::GlobalObject* object) {
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object))
    return holds_pointers(*variable) || variable->getAddressSpace() == local_address_space;
  return is_failure(*llvm::cast<llvm::Function>(object));
}

bool should_inline(llvm::Function& function) {
  const llvm::FunctionType* type = function.getFunctionType();
  if (!llvm::all_of(type->subtypes(), is_plain) || function.getAttributes().hasAttrSomewhere(llvm::Attribute::ByVal) ||
      llvm::any_of(reach(function).objects, needs_the_kernel))
    return true;
  return llvm::any_of(type->subtypes(), std::mem_fn(&llvm::Type::isPointerTy)) &&
         function.getInstructionCount() * std::size_t{function.getNumUses() - 1} <= inlining_budget;
}

} // namespace

// Not CloneModule, which would declare every function of the file for each of its kernels.
std::unique_ptr<llvm::Module> isolate(llvm::Function& kernel) {
  const llvm::Module& source = *kernel.getParent();
  auto module = std::make_unique<llvm::Module>(source.getSourceFileName(), source.getContext());
  module->setDataLayout(source.getDataLayout());
  module->setTargetTriple(source.getTargetTriple());
  const reach reached(kernel);
  llvm::ValueToValueMapTy copies;
  for (const llvm::GlobalObject* object : reached.objects) copies[object] = declare_like(*object, *module);
  for (const llvm::GlobalObject* object : reached.objects) {
    if (object->isDeclaration()) continue;
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object)) {
      llvm::cast<llvm::GlobalVariable>(copies[object])
          ->setInitializer(llvm::MapValue(variable->getInitializer(), copies));
      continue;
    }
    const auto* original = llvm::cast<llvm::Function>(object);
    auto* copy = llvm::cast<llvm::Function>(copies[object]);
    for (auto [from, to] : llvm::zip(original->args(), copy->args())) copies[&from] = &to;
    llvm::SmallVector<llvm::ReturnInst*> returns;
    llvm::CloneFunctionInto(copy, original, copies, llvm::CloneFunctionChangeType::ClonedModule, returns);
  }
  return module;
}

void inline_calls(llvm::Function& kernel) {
  for (const reach reached(kernel); llvm::GlobalObject* object : reached.objects) {
    auto* function = llvm::dyn_cast<llvm::Function>(object);
    if (function == nullptr || function == &kernel || function->isDeclaration() || !should_inline(*function)) continue;
    for (llvm::User* user : llvm::to_vector(function->users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      llvm::InlineFunctionInfo details;
      if (call == nullptr || call->getCalledFunction() != function || !llvm::InlineFunction(*call, details).isSuccess())
        throw refusal("it uses the address of the function " + function->getName() +
                      ", or a call that cannot be inlined");
    }
    function->eraseFromParent();
  }
}

} // namespace falx::lowering::spirv
