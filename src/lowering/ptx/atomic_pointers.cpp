#include "lowering/ptx/atomic_pointers.hpp"

#include "lowering/analysis/arguments.hpp"
#include "lowering/target.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace falx::lowering::ptx {
namespace {

using image::ptx_atomic_pointers;

/// What the addresses of the module's atomic accesses may be derived from.
llvm::SmallVector<const llvm::Value*> atomic_objects(const llvm::Module& module) {
  llvm::SmallVector<const llvm::Value*> objects;
  for (const llvm::Function& function : module)
    for (const llvm::Instruction& each : llvm::instructions(function))
      if (each.isAtomic() && !llvm::isa<llvm::FenceInst>(each))
        llvm::getUnderlyingObjects(each.getOperand(llvm::isa<llvm::StoreInst>(each) ? 1 : 0), objects, nullptr, 32);
  return objects;
}

ptx_atomic_pointers trace(const llvm::Function& kernel) {
  ptx_atomic_pointers found;
  for (const llvm::Value* object : atomic_objects(*kernel.getParent())) {
    if (llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(object)) continue;
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(object);
    const auto offset = load != nullptr && load->getFunction() == &kernel ? argument_offset(*load) : std::nullopt;
    if (!offset || *offset % 8 != 0 || *offset / 8 >= UINT8_MAX) return ptx_atomic_pointers::unknown();
    const auto word = static_cast<std::uint8_t>(*offset / 8);
    found = {found.end == 0 ? word : std::min(found.first, word), std::max<std::uint8_t>(found.end, word + 1)};
  }
  return found;
}

} // namespace

ptx_atomic_pointers find_atomic_pointers(llvm::Function& kernel) {
  const ptx_atomic_pointers found = trace(kernel);
  if (found.end != 0)
    kernel.addFnAttr("falx.atomic-pointers",
                     found.are_unknown() ? "unknown" : std::to_string(found.first) + ',' + std::to_string(found.end));
  return found;
}

} // namespace falx::lowering::ptx
