#include "lowering/analysis/arguments.hpp"

#include "lowering/editing.hpp"

namespace falx::lowering {

std::optional<std::uint64_t> argument_offset(const llvm::LoadInst& load) {
  llvm::APInt offset(64, 0);
  const llvm::Value* base =
      load.getPointerOperand()->stripAndAccumulateConstantOffsets(load.getDataLayout(), offset, true);
  return base == load.getFunction()->getArg(0) ? std::optional(offset.getZExtValue()) : std::nullopt;
}

llvm::SmallVector<offset_load> offset_loads(llvm::Function& function, const image::kernel& description) {
  // Bindings follow the captures, and axis 0 of the offset is the very last word of the captures.
  std::uint64_t end = description.argument_bytes;
  for (const image::binding& each : description.bindings) end = std::min<std::uint64_t>(end, each.offset);
  llvm::SmallVector<offset_load> found;
  for (llvm::LoadInst* load : instructions_of<llvm::LoadInst>(function)) {
    const auto position = argument_offset(*load);
    if (!position || end < 8 || *position > end - 8 || !load->isSimple() || !load->getType()->isIntegerTy(64)) continue;
    const std::uint64_t distance = end - *position;
    if (distance <= std::uint64_t{8} * description.dimensions)
      found.push_back({load, *position, static_cast<unsigned>(distance / 8 - 1)});
  }
  return found;
}

} // namespace falx::lowering
