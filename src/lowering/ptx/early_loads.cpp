#include "lowering/ptx/early_loads.hpp"

#include "lowering/analysis/accesses.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/ptx/marks.hpp"
#include "lowering/ptx/user_ptx.hpp"
#include "lowering/transforms/hoisting.hpp"

namespace falx::lowering::ptx {
namespace {

/// The most loads that move to one block. Each holds registers until its value is used.
constexpr unsigned most_early_loads = 7;

} // namespace

void start_loads_early(llvm::Function& entry) {
  if (uses(*entry.getParent(), user_ptx::effects)) return;
  const auto wants = [](const llvm::LoadInst& load, const llvm::BasicBlock& destination) {
    const auto is_global_load = [](const llvm::Instruction& each) {
      const auto* other = llvm::dyn_cast<llvm::LoadInst>(&each);
      return other != nullptr && other->getPointerAddressSpace() == global_address_space;
    };
    return is_global_load(load) && llvm::any_of(destination, is_global_load);
  };
  const auto may_pass = [](const llvm::LoadInst& load, const llvm::StoreInst& write) {
    return load.hasMetadata(llvm::LLVMContext::MD_invariant_load) || is_on_chip(write.getPointerOperand());
  };
  // The back end would sink the loads again, so they are followed by empty assembly that might write to memory.
  for (llvm::BasicBlock* block : hoist_loads(entry, {wants, may_pass, most_early_loads}))
    insert_text(*block->getTerminator(), "");
}

} // namespace falx::lowering::ptx
