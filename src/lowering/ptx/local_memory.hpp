#pragma once

#include <llvm/IR/Module.h>

namespace falx::lowering::ptx {

struct local_memory_layout {
  std::uint64_t static_bytes = 0;
  bool held_by_launch = false; ///< See `ptx_flags::launch_holds_static_memory`.
};

/// Lays out the kernel's local memory. Each of its own variables is aligned to at least 16 bytes, for wide accesses. If
/// together they exceed the 48 KiB that PTX can declare, they move to the start of the launch's dynamic shared memory,
/// ahead of the local accessors.
local_memory_layout place_local_memory(llvm::Module& module);

} // namespace falx::lowering::ptx
