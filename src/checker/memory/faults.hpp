#pragma once

// The reports that concern one access alone.

#include "checker/memory/allocations.hpp"
#include "checker/memory/races.hpp"

namespace falx::checking {

/// Returns the allocation that holds an access to the arena. If the access is not valid, reports it and returns null.
allocation* find_valid(const live_access& now);

/// Reports an access that has left the allocation, at the first byte that is outside.
void report_overrun(const live_access& now, const allocation& nearest);
/// Reports one that has left an accessor or an array. `offset` is from the start of that.
void report_overrun(const live_access& now, image::checked_bounds kind, std::int64_t offset, std::size_t object_bytes);

/// For a read of bytes that have no write on record. It reports the read if they are still poisoned.
void check_initialised(const live_access& now, allocation& owner);

/// Whether a copy has brought unwritten device memory to the host. It may be read without the lock.
inline constinit std::atomic<bool> has_copied_poison = false;
/// Programs often copy back an array that a kernel has filled in part. That is a fault only if they then read the rest,
/// so this notes where such a copy goes.
void note_copy_to_host(const live_access& source, allocation& owner, address_range destination);
/// For the host's read of poison. It reports the read if such a copy put the poison there.
void check_copied_poison(const live_access& now);

/// Reports a kernel's access to ordinary memory.
void report_host_pointer(const live_access& now);
/// Reports the host's access to device memory.
void report_device_pointer(const live_access& now, const allocation& owner);

/// Whether the process has memory at the address.
bool is_mapped(std::uintptr_t address);

} // namespace falx::checking
