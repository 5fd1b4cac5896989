#include "lowering/spirv/translator/passes/printf.hpp"

#include "lowering/builtins.hpp"
#include "lowering/spirv/translator/common/ir.hpp"
#include "lowering/transforms/libraries.hpp"
#include "lowering/transforms/printf_records.hpp"

#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace falx::lowering::spirv {
namespace {

constexpr const char* record_function = "__falx_spirv_write_record";

bool synchronises(llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    const auto which = builtin_of(function);
    return which && class_of(*which) >= builtin_class::exchange;
  });
}

/// Makes each branch to `failing` run a copy of that block, and then continue as if its test had passed.
void continue_after(llvm::BasicBlock& failing) {
  for (llvm::BasicBlock* test : llvm::to_vector(llvm::predecessors(&failing))) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(test->getTerminator());
    if (branch == nullptr || branch->isUnconditional() || branch->getSuccessor(0) == branch->getSuccessor(1)) continue;
    llvm::BasicBlock* onward = branch->getSuccessor(branch->getSuccessor(0) == &failing);
    builder out(llvm::BasicBlock::Create(failing.getContext(), "", failing.getParent()));
    llvm::ValueToValueMapTy copies;
    for (llvm::PHINode& phi : failing.phis()) copies[&phi] = phi.getIncomingValueForBlock(test);
    for (llvm::Instruction& original :
         llvm::make_range(failing.getFirstNonPHIIt(), failing.getTerminator()->getIterator())) {
      llvm::Instruction* copy = out.Insert(original.clone());
      copies[&original] = copy;
      llvm::RemapInstruction(copy, copies, llvm::RF_IgnoreMissingLocals | llvm::RF_NoModuleLevelChanges);
    }
    out.CreateBr(onward);
    for (llvm::PHINode& phi : onward->phis()) phi.addIncoming(phi.getIncomingValueForBlock(test), out.GetInsertBlock());
    failing.removePredecessor(test, true);
    branch->replaceSuccessorWith(&failing, out.GetInsertBlock());
  }
}

/// Refuses what the printf buffer or SPIR-V cannot take.
void check_calls(llvm::Function& function) {
  for (const llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    if (call->getCalledFunction() == nullptr) throw refusal("it makes an indirect call");
    if (call->getCalledFunction()->getName() != "printf") continue;
    for (const llvm::Value* value : call->args())
      if (!is_legal_scalar(value->getType()))
        throw refusal("it gives printf a value of the type " + text_of(*value->getType()));
  }
}

} // namespace

void lower_printf(llvm::Function& kernel, const options& settings) {
  llvm::Module& module = *kernel.getParent();
  // OpenCL cannot stop a whole group, and the others would wait for ever for a work-item that had returned.
  const bool must_continue = synchronises(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    llvm::removeUnreachableBlocks(function);
    check_calls(function);
    for (llvm::BasicBlock* failing : write_printf_records(function, record_function, {}))
      if (must_continue) continue_after(*failing);
    llvm::removeUnreachableBlocks(function);
  }
  if (module.getFunction(record_function) != nullptr)
    link_library(module, open_library(module, settings, "spirv-builtins.bc"));
}

} // namespace falx::lowering::spirv
