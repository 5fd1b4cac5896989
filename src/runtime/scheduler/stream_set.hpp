#pragma once

#include "runtime/dispatch/dispatcher.hpp"

#include <ranges>

namespace falx::detail {

struct device_state;

/// The streams of one queue, which are opened as they are needed. Held tasks keep the set after the queue is gone.
class alignas(support::false_sharing_bytes) stream_set {
public:
  stream_set(device_state& owner, bool in_order, backends::native_handle adopted = 0,
             stream_priority priority = stream_priority::normal);
  ~stream_set() { return_to_stock(); }

  /// Picks the stream for a task that must follow `needs`, all of which are under way.
  dispatcher& choose(task_span needs);
  dispatcher& first_dispatcher() { return opened(0); }
  stream& first() { return opened(0).target; }
  /// Returns the streams that are open.
  auto streams() const {
    return std::span(m_lent.data(), m_count.load(std::memory_order_acquire)) |
           std::views::transform([](dispatcher* each) -> stream& { return each->target; });
  }
  /// No other thread may be using the set.
  void return_to_stock() noexcept;

  device_state& device;

private:
  static constexpr std::size_t most_streams = 4;

  /// Opens that stream if it is the next one.
  dispatcher& opened(std::size_t index);

  const std::size_t m_limit;
  const backends::native_handle m_adopted;
  const stream_priority m_priority;
  std::mutex m_opening;
  std::array<dispatcher*, most_streams> m_lent{};
  std::atomic<std::size_t> m_count = 0; ///< Raising it releases the entry of `m_lent`.
  std::atomic<std::size_t> m_choices = 0;
};

} // namespace falx::detail
