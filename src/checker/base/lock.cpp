#include "checker/base/lock.hpp"

#include <thread>

namespace falx::checking {
namespace {

/// It is no mutex, because the checker stands in for the functions that lock those.
constinit std::atomic<bool> is_taken = false;

} // namespace

void take_lock() noexcept {
  constexpr unsigned yields = 100;
  is_inside = true;
  for (unsigned tries = 0; is_taken.exchange(true, std::memory_order_acquire); ++tries)
    tries < yields ? std::this_thread::yield() : std::this_thread::sleep_for(std::chrono::microseconds(50));
}

void release_lock() noexcept {
  is_taken.store(false, std::memory_order_release);
  is_inside = false;
}

} // namespace falx::checking
