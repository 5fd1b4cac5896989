#pragma once

// The host's accesses to memory. The compiler adds the calls that ThreadSanitizer's pass does, under other names.

#include "checker/order/threads.hpp"

/// A function that instrumented code calls, or that stands in for one of the C library's.
#define FALX_HOST_HOOK extern "C" [[gnu::visibility("default")]]

namespace falx::checking {

/// Whether the checker has anything to learn from the calling thread's synchronisation and accesses.
inline bool is_watching() { return host_vigilance.load(std::memory_order_relaxed) != vigilance::none && !is_inside; }

/// Reports an access to USM that the host may not make. Returns false if it did. The caller does not hold the lock.
bool validate_host_access(const volatile void* address, std::size_t bytes, operation what, void* caller);
/// Compares an access with the earlier ones, and records it if it may race with a later one. The caller holds the lock.
void order_host_access(actor& who, const volatile void* address, std::size_t bytes, operation what, void* caller);

/// Checks that no command may still be using the memory. The caller holds the lock.
void check_free(std::uintptr_t address, std::size_t bytes, operation what);

} // namespace falx::checking
