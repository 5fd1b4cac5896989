#pragma once

// One lock guards all of the checker's state. A kernel holds it for as long as it runs, so kernels run one at a time,
// and what they do takes no further locking.

#include <atomic>

/// The library is loaded with the program, so its threads' variables can be reached without a call.
#define FALX_THREAD_VARIABLE __attribute__((tls_model("initial-exec"))) constinit thread_local

namespace falx::checking {

/// Whether this thread is inside the checker. What it then does, even in a signal handler, is not checked.
inline FALX_THREAD_VARIABLE bool is_inside = false;

void take_lock() noexcept;
void release_lock() noexcept;

struct locked {
  locked() noexcept { take_lock(); }
  locked(const locked&) = delete;
  ~locked() { release_lock(); }
};

} // namespace falx::checking
