#pragma once

// The state that the stand-ins of CUDA and HIP both have: their lock, and a kernel that runs until a test ends it.

#include "support/false_sharing.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

namespace stand_in {

/// The mutex guards all but the atomic members, which calls without the lock read and only tests' requests write.
struct driver_state {
  bool is_busy(const void* stream) {
    if (!kernel_runs) return false;
    const std::scoped_lock lock(mutex);
    return std::ranges::count(busy, stream) != 0;
  }

  /// Makes this the stream of the prolonged kernel, if a test has asked for one.
  void prolong_if_asked(const void* stream) {
    if (!prolongs || !prolongs.exchange(false)) return;
    const std::scoped_lock lock(mutex);
    busy.push_back(stream);
    kernel_runs = true;
  }

  void wait_for_kernel() {
    std::unique_lock lock(mutex);
    kernel_ended.wait(lock, [this] { return !kernel_runs; });
  }

  /// Returns how many calls the real driver would have held up meanwhile.
  int end_kernel() {
    const std::scoped_lock lock(mutex);
    busy.clear();
    kernel_runs = false;
    kernel_ended.notify_all();
    return std::exchange(held_up, 0);
  }

  std::atomic<bool> shut_down = false;
  std::atomic<bool> prolongs = false;
  std::atomic<bool> kernel_runs = false; ///< Whether `busy` has any stream.

  alignas(falx::support::false_sharing_bytes) std::recursive_mutex mutex;
  std::vector<const void*> busy; ///< The stream of the prolonged kernel, and those that wait for it.
  std::condition_variable_any kernel_ended;
  int held_up = 0;
};

/// Returns the one that holds all those bytes, in a map of allocations by their starts, or null.
template <typename Map>
auto allocation_holding(const Map& allocations, typename Map::key_type address, std::size_t bytes) {
  auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return static_cast<const Map::mapped_type*>(nullptr);
  const auto& [start, found] = *--after;
  return address + bytes <= start + found.bytes ? &found : nullptr;
}

} // namespace stand_in
