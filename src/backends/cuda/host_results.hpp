#pragma once

// Keeps a reduction's variable in the host's memory, if it is in a small shared allocation.
//
// A solver's host reads such a variable after each reduction. Its page would move to the GPU and back each time, which
// takes four times as long as a short kernel and a wait for it. In the host's memory, the kernel's one write crosses
// the bus instead. An atomic operation there takes a microsecond, however, so a page that one may touch goes back for
// good.
//
// It only gives the driver advice, and so can change no result.

#include "image/ptx_abi.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>

namespace falx::backends::cuda {

/// Any thread may call any member. A call that changes nothing takes no lock.
class host_results {
public:
  /// Whether a new shared allocation should get a page to itself, and then be added. Advice applies to whole pages.
  bool wants(std::size_t bytes) const;
  void add(const void* start);
  /// These take any address.
  void remove(const void* start);
  bool is_on_host(const void* address) { return has(address, home::host); }
  bool may_move(const void* address) { return has(address, home::open); }

  // The context must be current for these.
  void move_to_host(const void* address);
  /// Withdraws the advice for that address, and gives none again. Returns whether there was any.
  bool leave_alone(const void* address);
  /// Leaves alone the pages on the host that a launch's atomic operations may touch, and calls `fetch` with each.
  void before_atomics(image::ptx_atomic_pointers pointers, const void* arguments,
                      const std::function<void(const void*)>& fetch);
  bool any_on_host() const { return m_on_host != 0; }

private:
  enum class home : std::uint8_t { open, host, left_alone };
  struct page {
    std::atomic<const void*> start = nullptr;
    std::atomic<home> state = home::open;
  };

  page* find(const void* address);
  bool has(const void* address, home state);

  std::mutex m_changing;
  /// A program that makes more small allocations than this should not pay a page for each.
  std::array<page, 256> m_pages;
  std::atomic<std::size_t> m_ever_used = 0; ///< The pages from here on are free.
  std::atomic<std::size_t> m_count = 0;
  std::atomic<std::size_t> m_on_host = 0;
};

} // namespace falx::backends::cuda
