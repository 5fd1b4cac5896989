#include "lowering/host/passes/linear_ids.hpp"

#include "lowering/host/common/body.hpp"

namespace falx::lowering::host {

void unfold_linear_id(Function& body, unsigned dimensions) {
  llvm::SmallVector<std::pair<llvm::Use*, unsigned>> uses;
  for (const unsigned first : {parameter::local_id, parameter::global_id})
    for (unsigned axis = 0; axis < dimensions; ++axis)
      for (llvm::Use& use : body.getArg(first + axis)->uses()) uses.emplace_back(&use, first + axis);
  builder b(&*body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  std::array<Value*, parameter::count> ids{};
  Value* rest = b.CreateTrunc(body.getArg(parameter::local_id), b.getInt32Ty());
  for (unsigned axis = 0; axis < dimensions; ++axis) {
    Value* size = body.getArg(parameter::local_size + axis);
    Value* own = rest;
    if (axis + 1 < dimensions) {
      own = b.CreateURem(rest, b.CreateTrunc(size, b.getInt32Ty()));
      rest = b.CreateUDiv(rest, b.CreateTrunc(size, b.getInt32Ty()));
    }
    own = ids[parameter::local_id + axis] = b.CreateZExt(own, b.getInt64Ty());
    ids[parameter::global_id + axis] = b.CreateAdd(b.CreateMul(body.getArg(parameter::group_id + axis), size), own);
  }
  for (const auto& [use, index] : uses) use->set(ids[index]);
}

} // namespace falx::lowering::host
