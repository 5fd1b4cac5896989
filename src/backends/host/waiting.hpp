#pragma once

// The two ways in which a thread waits: spinning, and sleeping on a word.

#include "backends/host/architecture.hpp"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <cstdint>
#include <ctime>

namespace falx::backends::host {

using clock = std::chrono::steady_clock;
using std::chrono::microseconds;
using std::chrono::nanoseconds;

/// Spins until `ready`, and returns false if `spin_time` runs out first. After a short while it also yields the core.
template <typename Predicate> bool spin_until(nanoseconds spin_time, Predicate ready) {
  constexpr microseconds selfish{20};
  const auto poll = [&] {
    for (int turn = 0; turn < 64; ++turn, relax())
      if (ready()) return true;
    return false;
  };
  if (poll()) return true;
  for (const auto start = clock::now(); !poll();) {
    const nanoseconds waited = clock::now() - start;
    if (waited > spin_time) return false;
    if (waited > selfish) sched_yield();
  }
  return true;
}

/// May return early. Unlike `std::atomic::wait`, it keeps no state outside the word, and so survives a fork.
template <typename Word> void sleep_while(const std::atomic<Word>& word, Word value) {
  static_assert(sizeof(word) == sizeof(std::uint32_t));
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr);
}

template <typename Word> void wake_sleepers(const std::atomic<Word>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

} // namespace falx::backends::host
