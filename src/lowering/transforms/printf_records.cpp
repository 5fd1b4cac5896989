#include "lowering/transforms/printf_records.hpp"

#include "lowering/editing.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace falx::lowering {
namespace {

using builder = llvm::IRBuilder<>;

/// Converts an argument to a 64-bit word. A float that was promoted to double for the call is passed as a float, so
/// that printing it needs no fp64.
llvm::Value* word_of(builder& out, llvm::Value* value, bool may_be_float, bool& is_float) {
  auto* promoted = llvm::dyn_cast<llvm::FPExtInst>(value);
  is_float = promoted != nullptr && may_be_float;
  if (is_float) value = out.CreateFPExt(promoted->getOperand(0), out.getFloatTy());
  llvm::Type* type = value->getType();
  if (type->isPointerTy()) return out.CreatePtrToInt(value, out.getInt64Ty());
  return out.CreateZExt(out.CreateBitCast(value, out.getIntNTy(type->getScalarSizeInBits())), out.getInt64Ty());
}

/// Emits the calls in one function, which share one array for their arguments.
class record_emitter {
public:
  record_emitter(llvm::Function& function, llvm::StringRef writer, llvm::ArrayRef<llvm::Value*> more)
      : m_function(function), m_writer(writer), m_more(more) {}

  void emit(builder& out, llvm::Value* format, llvm::ArrayRef<llvm::Value*> arguments, bool failure) {
    make_room(std::max<std::size_t>(arguments.size(), 1));
    std::uint64_t floats = 0;
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      bool is_float = false;
      out.CreateStore(word_of(out, argument, index < 64, is_float),
                      out.CreateConstGEP1_64(out.getInt64Ty(), m_words, index));
      if (is_float) floats |= std::uint64_t{1} << index;
    }
    llvm::SmallVector<llvm::Value*> values{format, m_words, out.getInt32(arguments.size()), out.getInt64(floats),
                                           out.getInt32(failure)};
    llvm::append_range(values, m_more);
    auto* type = llvm::FunctionType::get(out.getVoidTy(),
                                         llvm::map_to_vector(values, std::mem_fn(&llvm::Value::getType)), false);
    out.CreateCall(m_function.getParent()->getOrInsertFunction(m_writer, type), values);
  }

private:
  void make_room(std::size_t count) {
    builder start(&m_function.getEntryBlock(), m_function.getEntryBlock().begin());
    llvm::Type* type = llvm::ArrayType::get(start.getInt64Ty(), count);
    if (m_words == nullptr) m_words = start.CreateAlloca(type);
    if (m_words->getAllocatedType()->getArrayNumElements() < count) m_words->setAllocatedType(type);
  }

  llvm::Function& m_function;
  llvm::StringRef m_writer;
  llvm::ArrayRef<llvm::Value*> m_more;
  llvm::AllocaInst* m_words = nullptr;
};

} // namespace

bool is_failure(const llvm::Function& function) {
  return llvm::is_contained({"__assert_fail", "llvm.trap", "llvm.debugtrap"}, function.getName());
}

llvm::SmallVector<llvm::BasicBlock*> write_printf_records(llvm::Function& function, llvm::StringRef writer,
                                                          llvm::ArrayRef<llvm::Value*> more) {
  record_emitter calls(function, writer, more);
  llvm::SmallVector<llvm::BasicBlock*> failing;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr) continue;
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

} // namespace falx::lowering
