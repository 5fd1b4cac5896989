#pragma once

#include "lowering/analysis/downstream_code.hpp"

#include <map>
#include <vector>

namespace falx::lowering {

/// Traces a kernel's loads, stores and atomic operations back to the pointers among its arguments. A pointer is known
/// by its offset in the arguments.
///
/// An access is listed only if its address comes from such pointers alone, in which case C++ keeps it within their
/// allocations. That leaves out calls, and addresses that were loaded from other memory or made from a number.
struct captured_pointers {
  struct pointer {
    bool written = false;
    downstream_code after_writes;
  };

  struct access {
    llvm::Instruction* instruction;
    llvm::SmallVector<std::uint64_t, 1> origins; ///< The pointers that its address may come from.
  };

  explicit captured_pointers(llvm::Function& kernel);

  /// Whether some plain load may follow a write through another pointer, and so could move up if they did not alias.
  bool noalias_would_free_a_load() const;

  std::map<std::uint64_t, pointer> pointers;
  std::vector<access> accesses;
};

} // namespace falx::lowering
