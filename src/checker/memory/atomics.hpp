#pragma once

// The order that atomic operations, fences and barriers give, by SYCL's memory model. A mutex of the host is an atomic
// variable that is acquired by locking and released by unlocking.
//
// Sequential consistency counts as acquire and release, since it makes nothing happen before anything else that those
// do not.

#include "checker/memory/history.hpp"

#include <span>

namespace falx::checking {

/// The actor has read an atomic variable. If it does not acquire, a later fence may.
void note_atomic_read(actor& reader, std::uintptr_t address, scope reach, bool acquires);

/// The actor has written one. An update continues the variable's release sequences. A store ends them, unless its own
/// actor began the last.
void note_atomic_write(actor& writer, std::uintptr_t address, scope reach, bool releases, bool is_update);

void note_fence(actor& fencing, scope reach, bool acquires, bool releases);

/// The actors have met at a barrier. `which` is the team that they make up, or null if they are some other set.
void note_barrier(std::span<actor* const> members, team actor::* which);

/// Erases all that is known of a range of memory, which is about to have another use.
void forget(std::uintptr_t address, std::size_t bytes);

} // namespace falx::checking
