#include "lowering/ptx/read_only_loads.hpp"

#include "lowering/analysis/global_writes.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/ptx/user_ptx.hpp"

namespace falx::lowering::ptx {
namespace {

/// The most pairs of a load and a write that are compared, which bounds the compile time.
constexpr std::size_t most_comparisons = 1 << 16;

bool is_barrier(const llvm::CallInst& call) {
  return call.getIntrinsicID() == llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all ||
         call.getIntrinsicID() == llvm::Intrinsic::nvvm_bar_warp_sync;
}

} // namespace

void mark_read_only_loads(llvm::Function& entry) {
  if (uses(*entry.getParent(), user_ptx::effects)) return;
  const global_writes writes(entry, is_barrier);
  const auto loads = instructions_of<llvm::LoadInst>(entry);
  if (loads.size() * writes.count() > most_comparisons) return;
  for (llvm::LoadInst* load : loads)
    if (load->isSimple() && load->getPointerAddressSpace() == global_address_space && !writes.may_change(*load))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(entry.getContext(), {}));
}

} // namespace falx::lowering::ptx
