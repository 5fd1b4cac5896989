#pragma once

// A work-item that waits for others keeps its state on a stack of its own.

#include "checker/memory/allocations.hpp"

#include <csetjmp>

namespace falx::checking {

/// Where a fiber, or the thread that runs fibers, goes on.
struct resume_point {
  std::jmp_buf registers;
};

struct fiber {
  resume_point suspended;
  address_range stack;
  bool has_started = false;
};

/// Returns an idle fiber with at least that much stack. Fibers are never destroyed.
fiber& take_fiber(std::size_t stack_bytes);
void give_back(fiber& idle);

// These two save the caller's state in `from`, and return when something switches back to it.
/// `main` must not return.
void start(resume_point& from, fiber& to, void (*main)());
void switch_to(resume_point& from, resume_point& to);

} // namespace falx::checking
