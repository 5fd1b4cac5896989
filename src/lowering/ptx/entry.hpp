#pragma once

#include "lowering/target.hpp"

namespace falx::lowering::ptx {

struct entry_point {
  llvm::Function* function;
  std::uint8_t items_per_thread;
};

/// Replaces the kernel with a PTX entry point that takes the parameters of ptx_abi.hpp. The entry works out which
/// work-items its thread runs, and threads past the end of a range return at once. No work-item built-in is left. The
/// group's size, the launch's start and the id mask are read as launch constants.
///
/// It assumes that every `alloca` is static. Unless "coarsen-threads" is off, it follows coarsening.hpp.
entry_point make_entry(const kernel& source, const options& settings);

} // namespace falx::lowering::ptx
