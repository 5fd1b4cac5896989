#pragma once

#include <chrono>
#include <cstdint>

namespace falx::detail {

/// Returns the time of `std::chrono::steady_clock`, in nanoseconds.
inline std::uint64_t now() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace falx::detail
