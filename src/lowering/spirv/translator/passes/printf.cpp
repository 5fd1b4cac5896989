#include "lowering/spirv/translator/passes/printf.hpp"

#include "lowering/builtins.hpp"
#include "lowering/spirv/translator/common/ir.hpp"
#include "lowering/transforms/libraries.hpp"

#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace falx::lowering::spirv {
namespace {

constexpr const char* record_function = "__falx_spirv_write_record";

/// Converts an argument to a 64-bit word. A float that was promoted to double for the call is passed as a float, so
/// that printing it needs no fp64.
llvm::Value* word_of(builder& out, llvm::Value* value, bool may_be_float, bool& is_float) {
  auto* promoted = llvm::dyn_cast<llvm::FPExtInst>(value);
  is_float = promoted != nullptr && may_be_float;
  if (is_float) value = out.CreateFPExt(promoted->getOperand(0), out.getFloatTy());
  llvm::Type* type = value->getType();
  if (type->isPointerTy()) return out.CreatePtrToInt(value, out.getInt64Ty());
  if (!is_legal_scalar(type)) throw refusal("it gives printf a value of the type " + text_of(*type));
  return out.CreateZExt(out.CreateBitCast(value, out.getIntNTy(type->getScalarSizeInBits())), out.getInt64Ty());
}

/// Emits the calls in one function, which share one array for their arguments.
class record_emitter {
public:
  explicit record_emitter(llvm::Function& function) : m_function(function) {}

  void emit(builder& out, llvm::Value* format, llvm::ArrayRef<llvm::Value*> arguments, bool failure) {
    make_room(std::max<std::size_t>(arguments.size(), 1));
    std::uint64_t floats = 0;
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      bool is_float = false;
      out.CreateStore(word_of(out, argument, index < 64, is_float),
                      out.CreateConstGEP1_64(out.getInt64Ty(), m_words, index));
      if (is_float) floats |= std::uint64_t{1} << index;
    }
    const llvm::FunctionCallee callee =
        m_function.getParent()->getOrInsertFunction(record_function, out.getVoidTy(), out.getPtrTy(), out.getPtrTy(),
                                                    out.getInt32Ty(), out.getInt64Ty(), out.getInt32Ty());
    out.CreateCall(callee,
                   {format, m_words, out.getInt32(arguments.size()), out.getInt64(floats), out.getInt32(failure)});
  }

private:
  void make_room(std::size_t count) {
    builder start(&m_function.getEntryBlock(), m_function.getEntryBlock().begin());
    llvm::Type* type = llvm::ArrayType::get(start.getInt64Ty(), count);
    if (m_words == nullptr) m_words = start.CreateAlloca(type);
    if (m_words->getAllocatedType()->getArrayNumElements() < count) m_words->setAllocatedType(type);
  }

  llvm::Function& m_function;
  llvm::AllocaInst* m_words = nullptr;
};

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

/// Returns the blocks in which a work-item fails. They now end in a return.
llvm::SmallVector<llvm::BasicBlock*> replace_calls(llvm::Function& function) {
  record_emitter calls(function);
  llvm::SmallVector<llvm::BasicBlock*> failing;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr) throw refusal("it makes an indirect call");
    builder out(call);
    const llvm::SmallVector<llvm::Value*> given(call->args());
    if (callee->getName() == "printf") {
      calls.emit(out, given[0], llvm::ArrayRef(given).drop_front(), false);
      replace(*call, out.getInt32(given.size() - 1));
    } else if (is_failure(*callee)) {
      if (given.empty())
        calls.emit(out, out.CreateGlobalString("it reached a trap"), {}, true);
      else
        calls.emit(out, out.CreateGlobalString("%s:%u: %s: Assertion `%s' failed."),
                   {given[1], given[2], given[3], given[0]}, true);
      if (auto* end = llvm::dyn_cast<llvm::UnreachableInst>(call->getNextNode())) {
        failing.push_back(call->getParent());
        builder(end).CreateRetVoid();
        end->eraseFromParent();
      }
      call->eraseFromParent();
    }
  }
  return failing;
}

} // namespace

void lower_printf(llvm::Function& kernel, const options& settings) {
  llvm::Module& module = *kernel.getParent();
  // OpenCL cannot stop a whole group, and the others would wait for ever for a work-item that had returned.
  const bool must_continue = synchronises(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    llvm::removeUnreachableBlocks(function);
    for (llvm::BasicBlock* failing : replace_calls(function))
      if (must_continue) continue_after(*failing);
    llvm::removeUnreachableBlocks(function);
  }
  if (module.getFunction(record_function) != nullptr)
    link_library(module, open_library(module, settings, "spirv-builtins.bc"));
}

} // namespace falx::lowering::spirv
