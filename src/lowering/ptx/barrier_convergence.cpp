#include "lowering/ptx/barrier_convergence.hpp"

#include "lowering/analysis/polling.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/ptx/user_ptx.hpp"

namespace falx::lowering::ptx {

void converge_before_barriers(llvm::Module& module) {
  if (!uses(module, user_ptx::effects) &&
      llvm::none_of(module, [](const llvm::Function& each) { return may_poll(each); }))
    return;
  for (llvm::Function& function : module)
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function))
      if (call->getIntrinsicID() == llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all) {
        builder out(call);
        out.CreateIntrinsic(llvm::Intrinsic::nvvm_bar_warp_sync, {out.getInt32(~0U)});
      }
}

} // namespace falx::lowering::ptx
