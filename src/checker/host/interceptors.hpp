#pragma once

// The checker stands in for the functions of the C library by which threads start, synchronise and free memory.

#include "checker/memory/allocations.hpp"

namespace falx::checking {

/// Sets `sees_threads`. The mutexes that the code in `runtime` locks are ignored, since the program cannot rely on
/// them.
void start_intercepting(const void* runtime);

// The calling thread synchronises through an object of the host's. The caller holds the lock.
void acquire_object(const volatile void* object);
void release_object(const volatile void* object);

} // namespace falx::checking
