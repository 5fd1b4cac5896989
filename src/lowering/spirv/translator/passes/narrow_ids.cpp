#include "lowering/spirv/translator/passes/narrow_ids.hpp"

#include "lowering/analysis/narrow_ids.hpp"
#include "lowering/spirv/translator/common/builtin_calls.hpp"

namespace falx::lowering::spirv {
namespace {

constexpr const char* launch_ids[] = {"GlobalInvocationId", "WorkgroupId"};

bool narrows_an_id(llvm::Function& entry) {
  llvm::SmallVector<const llvm::Value*> ids;
  for (const llvm::CallInst* call : instructions_of<llvm::CallInst>(entry))
    if (llvm::StringRef name = builtin_name(*call->getCalledFunction());
        name.consume_front("__spirv_BuiltIn") && llvm::is_contained(launch_ids, name))
      ids.push_back(call);
  return any_is_narrowed(ids);
}

} // namespace

void assume_narrow_ids(llvm::Function& entry, unsigned dimensions) {
  if (!narrows_an_id(entry)) return;
  llvm::BasicBlock& start = entry.getEntryBlock();
  llvm::BasicBlock* body = split_off_body(start);
  const auto block = [&] { return llvm::BasicBlock::Create(entry.getContext(), "", &entry); };
  llvm::BasicBlock* never = block();
  builder(never).CreateUnreachable()->setMetadata(kept_unreachable, llvm::MDNode::get(entry.getContext(), {}));
  llvm::BasicBlock* test = block();
  builder out(start.getTerminator());
  out.CreateCondBr(read_switch(out, image::spirv_switch::usual), test, body);
  start.getTerminator()->eraseFromParent();
  // Each id gets a test of its own, because that is the pattern which Intel's driver looks for.
  for (const char* id : launch_ids)
    for (unsigned axis = 0; axis < dimensions; ++axis) {
      out.SetInsertPoint(std::exchange(test, block()));
      out.CreateCondBr(out.CreateICmpULT(read_variable(out, id, axis), out.getInt64(image::spirv_usual_size)), test,
                       never);
    }
  builder(test).CreateBr(body);
}

} // namespace falx::lowering::spirv
