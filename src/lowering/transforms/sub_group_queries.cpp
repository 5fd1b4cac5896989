#include "lowering/transforms/sub_group_queries.hpp"

namespace falx::lowering {

llvm::Value* answer_sub_group_query(llvm::IRBuilder<>& out, builtin which, std::uint32_t width,
                                    llvm::function_ref<llvm::Value*()> group_size,
                                    llvm::function_ref<llvm::Value*()> position) {
  if (which == builtin::sub_group_id) return out.CreateUDiv(position(), out.getInt32(width));
  llvm::Value* items = group_size();
  if (which == builtin::sub_group_count)
    return out.CreateUDiv(out.CreateAdd(items, out.getInt32(width - 1)), out.getInt32(width));
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(items); known && known->getZExtValue() % width == 0)
    return out.getInt32(width);
  // NVIDIA's driver folds this form once it knows the group's size.
  llvm::Value* left = out.CreateNUWSub(items, out.CreateAnd(position(), ~(width - 1)));
  return out.CreateSelect(out.CreateIsNull(out.CreateAnd(items, width - 1)), out.getInt32(width),
                          out.CreateBinaryIntrinsic(llvm::Intrinsic::umin, left, out.getInt32(width)));
}

} // namespace falx::lowering
