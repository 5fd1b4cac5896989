#pragma once

// The uncommon cases of comparing an access with the record of an earlier one. shadow.hpp has the common ones.

#include "checker/memory/history.hpp"

namespace falx::checking {

/// An access that is being made.
struct live_access {
  record as_record() const { return record{context} << 32 | who.item; }

  const actor& who;
  std::uint32_t context;
  std::uintptr_t address;
  std::size_t bytes;
};

/// Reports each access of the record that races with this one. `address` is a byte that they share.
void examine(const live_access& now, record before, std::uintptr_t address);

/// Returns what a cell must hold after an access that may share its place with others, as a read may.
///
/// Of two such accesses by one kernel that are not ordered, it keeps the earlier. Work-items run in depth-first order,
/// so whatever races with the later one then races with that too (Feng and Leiserson, 1997). Commands may be ordered in
/// any way, so it keeps an access of each.
record with_sharer(const live_access& now, record before);

} // namespace falx::checking
