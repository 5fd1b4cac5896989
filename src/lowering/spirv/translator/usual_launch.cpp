// A driver for CPUs loads neighbouring elements together only if it knows that an id which is cut to an `int` cannot
// wrap. So a kernel tells it what holds under `spirv_switch::usual`.

#include "lowering/analysis/arguments.hpp"
#include "lowering/analysis/narrow_ids.hpp"
#include "lowering/builtins.hpp"
#include "lowering/spirv/translator/steps.hpp"

#include <llvm/IR/ConstantRange.h>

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

void bound_local_ids(llvm::Function& kernel) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(kernel))
    if (const auto which = builtin_called(*call); which == builtin::local_id || which == builtin::local_size)
      call->addRangeRetAttr({llvm::APInt(64, 0), llvm::APInt(64, image::spirv_largest_group + 1)});
}

std::uint64_t assume_no_offset(const kernel& source) {
  std::uint64_t flags = 0;
  for (const offset_load& found : offset_loads(*source.function, source.description)) {
    llvm::LoadInst* load = found.load;
    if (!load->hasMetadata(steady_argument)) continue;
    builder out(load);
    replace(*load, out.CreateSelect(read_switch(out, image::spirv_switch::usual), out.getInt64(0),
                                    builder(load).Insert(load->clone())));
    flags = image::spirv_usually_no_offset;
  }
  return flags;
}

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
  // One test for each id, which is the form in which Intel's driver looks for it.
  for (const char* id : launch_ids)
    for (unsigned axis = 0; axis < dimensions; ++axis) {
      out.SetInsertPoint(std::exchange(test, block()));
      out.CreateCondBr(out.CreateICmpULT(read_variable(out, id, axis), out.getInt64(image::spirv_usual_size)), test,
                       never);
    }
  builder(test).CreateBr(body);
}

} // namespace falx::lowering::spirv
