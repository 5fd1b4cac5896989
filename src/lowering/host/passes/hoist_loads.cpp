#include "lowering/host/passes/hoist_loads.hpp"

#include "lowering/analysis/arguments.hpp"
#include "lowering/host/vector/memory.hpp"
#include "lowering/transforms/hoisting.hpp"

#include <llvm/Analysis/ValueTracking.h>

namespace falx::lowering::host {

void hoist_neighbouring_loads(Function& body) {
  const auto base_of = [&](const llvm::LoadInst& load) {
    std::int64_t offset = 0;
    return llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, body.getDataLayout());
  };
  const auto has_neighbour = [&](const llvm::LoadInst& load, const BasicBlock& destination) {
    return !argument_offset(load) && llvm::any_of(destination, [&](const Instruction& each) {
      const auto* other = llvm::dyn_cast<llvm::LoadInst>(&each);
      return other != nullptr && base_of(*other) == base_of(load);
    });
  };
  hoist_loads(body, {has_neighbour, [](auto&, auto&) { return false; }, longest_record - 1});
}

} // namespace falx::lowering::host
