#pragma once

// Finds the loads of a kernel's arguments, which its first parameter points to.

#include "image/table.hpp"

#include <llvm/IR/Instructions.h>
#include <optional>

namespace falx::lowering {

/// The offset at which the load reads the memory that its function's first parameter points to, if that is a constant.
std::optional<std::uint64_t> argument_offset(const llvm::LoadInst& load);

/// A load that may read one axis of an nd_range's offset.
struct offset_load {
  llvm::LoadInst* load;
  std::uint64_t position; ///< In bytes from the start of the arguments.
  unsigned axis;
};

/// The 64-bit loads of the last captures, one word for each dimension, where an nd_range kernel keeps its offset. This
/// is only a guess from the layout, so code that takes them for zero must be guarded by a test at each launch.
llvm::SmallVector<offset_load> offset_loads(llvm::Function& function, const image::kernel& description);

} // namespace falx::lowering
