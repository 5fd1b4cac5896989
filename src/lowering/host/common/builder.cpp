#include "lowering/host/common/builder.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::host {
namespace {

constexpr const char* scratch_mark = "falx.scratch";

} // namespace

BasicBlock* builder::new_block(const llvm::Twine& name) {
  return BasicBlock::Create(getContext(), name, GetInsertBlock()->getParent());
}

llvm::AllocaInst* builder::variable(Type* type, const llvm::Twine& name) {
  BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
  llvm::AllocaInst* memory = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
  memory->setMetadata(scratch_mark, llvm::MDNode::get(getContext(), {}));
  return memory;
}

Value* builder::memory(std::uint64_t bytes, const llvm::Twine& name) {
  if (bytes == 0) return llvm::ConstantPointerNull::get(getPtrTy());
  llvm::AllocaInst* made = variable(llvm::ArrayType::get(getInt8Ty(), bytes), name);
  made->setAlignment(llvm::Align(64));
  return made;
}

void builder::when(Value* condition, llvm::function_ref<void()> then) {
  BasicBlock* taken = new_block("then");
  BasicBlock* after = new_block("endif");
  CreateCondBr(condition, taken, after);
  SetInsertPoint(taken);
  then();
  CreateBr(after);
  SetInsertPoint(after);
}

builder::values builder::choose(Value* condition, llvm::function_ref<values()> usual,
                                llvm::function_ref<values()> rare) {
  if (condition == nullptr || condition == getTrue()) return usual();
  if (condition == getFalse()) return rare();
  BasicBlock* arms[] = {new_block("usual"), new_block("rare")};
  BasicBlock* after = new_block("chosen");
  CreateCondBr(condition, arms[0], arms[1], llvm::MDBuilder(getContext()).createLikelyBranchWeights());
  values results[2];
  for (int arm : {0, 1}) {
    SetInsertPoint(arms[arm]);
    results[arm] = arm == 0 ? usual() : rare();
    arms[arm] = GetInsertBlock();
    CreateBr(after);
  }
  SetInsertPoint(after);
  values merged;
  for (auto [first, second] : llvm::zip_equal(results[0], results[1])) {
    llvm::PHINode* phi = CreatePHI(first->getType(), 2);
    phi->addIncoming(first, arms[0]);
    phi->addIncoming(second, arms[1]);
    merged.push_back(phi);
  }
  return merged;
}

void builder::repeat(llvm::function_ref<Value*()> body) {
  BasicBlock* head = new_block("repeat");
  CreateBr(head);
  SetInsertPoint(head);
  Value* again = body();
  BasicBlock* after = new_block("done");
  CreateCondBr(again, head, after);
  SetInsertPoint(after);
}

void builder::count(Value* begin, Value* end, std::uint64_t step, llvm::function_ref<void(Value*)> body) {
  BasicBlock* before = GetInsertBlock();
  repeat([&] {
    llvm::PHINode* index = CreatePHI(begin->getType(), 2, "index");
    index->addIncoming(begin, before);
    body(index);
    Value* next = CreateNUWAdd(index, llvm::ConstantInt::get(begin->getType(), step));
    index->addIncoming(next, GetInsertBlock());
    return CreateICmpULT(next, end);
  });
}

Value* builder::slice(Value* vector, unsigned first, unsigned count) {
  return CreateShuffleVector(vector, llvm::createSequentialMask(first, count, 0));
}

Value* builder::concatenate(llvm::ArrayRef<Value*> vectors) {
  return vectors.size() == 1 ? vectors.front() : llvm::concatenateVectors(*this, vectors);
}

Function& copy_of(Function& original) {
  llvm::ValueToValueMapTy map;
  return *llvm::CloneFunction(&original, map);
}

bool is_scratch(const llvm::AllocaInst& memory) { return memory.hasMetadata(scratch_mark); }

} // namespace falx::lowering::host
