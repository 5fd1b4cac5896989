#pragma once

#include <atomic>
#include <cstdint>

namespace falx::detail {

/// Returns an odd number that no other call returns. Each thread reserves a batch at a time, so that threads seldom
/// write to the same counter.
inline std::uint64_t next_odd_serial() noexcept {
  constexpr std::uint64_t batch = 1024;
  static constinit std::atomic<std::uint64_t> reserved{0};
  [[gnu::tls_model("initial-exec")]] static constinit thread_local std::uint64_t next = 0;
  if (next % batch == 0) next = reserved.fetch_add(batch, std::memory_order_relaxed);
  return 2 * next++ + 1;
}

} // namespace falx::detail
