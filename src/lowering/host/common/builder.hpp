#pragma once

#include "lowering/editing.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::lowering::host {

using llvm::BasicBlock;
using llvm::Function;
using llvm::Instruction;
using llvm::Type;
using llvm::Value;

/// An IRBuilder that can also emit structured control flow. Those functions append to a block that has no terminator
/// yet, and leave the builder in another such block.
class builder : public llvm::IRBuilder<> {
public:
  using IRBuilder::IRBuilder;
  using values = llvm::SmallVector<Value*, 4>;

  BasicBlock* new_block(const llvm::Twine& name);

  /// A scratch alloca in the entry block. Its contents do not survive a barrier, unless it is promoted to registers
  /// first.
  llvm::AllocaInst* variable(Type* type, const llvm::Twine& name = "");
  /// A scratch array that is aligned for any vector, or a null pointer if it would be empty.
  Value* memory(std::uint64_t bytes, const llvm::Twine& name);
  Value* get(llvm::AllocaInst* variable) { return CreateLoad(variable->getAllocatedType(), variable); }
  void set(llvm::AllocaInst* variable, Value* value) { CreateStore(value, variable); }

  void when(Value* condition, llvm::function_ref<void()> then);
  /// Emits an if-else that expects the condition to hold, and returns the merged results. A null condition is true.
  values choose(Value* condition, llvm::function_ref<values()> usual, llvm::function_ref<values()> rare);
  /// Emits a loop that runs `body` until it returns false.
  void repeat(llvm::function_ref<Value*()> body);
  /// Emits a loop over begin, begin + step, ... below `end`, which must exceed `begin`.
  void count(Value* begin, Value* end, std::uint64_t step, llvm::function_ref<void(Value*)> body);

  /// The `count` elements of a vector from `first` on.
  Value* slice(Value* vector, unsigned first, unsigned count);
  Value* concatenate(llvm::ArrayRef<Value*> vectors);

  Value* unsigned_min(Value* a, Value* b) { return CreateBinaryIntrinsic(llvm::Intrinsic::umin, a, b); }
  Value* add_bytes(Value* pointer, std::int64_t bytes) { return CreatePtrAdd(pointer, getInt64(bytes)); }
  Value* align_up(Value* pointer, llvm::Align alignment) {
    const auto bytes = static_cast<std::int64_t>(alignment.value());
    return CreateIntrinsic(llvm::Intrinsic::ptrmask, {getPtrTy(), getInt64Ty()},
                           {add_bytes(pointer, bytes - 1), getInt64(-bytes)});
  }
};

inline unsigned length_of(const Value* vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

/// Clones a function into its own module.
Function& copy_of(Function& original);

/// Whether `builder::variable` made this.
bool is_scratch(const llvm::AllocaInst& memory);

} // namespace falx::lowering::host
