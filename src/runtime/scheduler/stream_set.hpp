#pragma once

#include "runtime/scheduler/stream.hpp"
#include "support/growing_list.hpp"

#include <list>

namespace falx::detail {

/// All of a device's streams. Those that no queue has stay open, so that making a queue is cheap.
class stream_stock {
public:
  explicit stream_stock(device_state& device) : m_device(device) {}

  /// An open stream. With a handle, one that wraps that native queue.
  stream& lend(backends::native_handle adopted);
  void take_back(stream& lent, bool adopted) noexcept;
  void close_spares() noexcept;
  const growing_list<stream>& all() const { return m_all; }

  /// A stream calls this before it counts a command, unless it is listed already.
  void list_as_busy(stream& given_work);
  /// The streams that are not known to be idle. Its cost does not grow with the number of the others.
  std::vector<stream*> busy();

private:
  stream& pick(bool closed_only);

  device_state& m_device;
  growing_list<stream> m_all;
  std::mutex m_mutex;
  // Each stream has a node in one of these, which moves between them, so that taking a stream back cannot fail.
  std::list<stream*> m_spares; ///< Open, and the last one returned comes first.
  std::list<stream*> m_closed;
  std::list<stream*> m_lent; ///< Only the nodes, whose values mean nothing.
  unsigned m_count = 0;

  std::mutex m_busy_mutex;
  std::vector<stream*> m_busy;
};

/// The streams of one queue, opened as they are needed. Commands that are held keep it after the queue is gone.
class stream_set {
public:
  stream_set(device_state& owner, bool in_order, backends::native_handle adopted = 0);
  ~stream_set() { give_back(); }

  /// For a command that must follow `needs`, all of which are under way.
  stream& choose(command_span needs);
  stream& first();
  /// Those that are open.
  std::span<stream* const> streams() const { return {m_streams.data(), m_count.load(std::memory_order_acquire)}; }
  /// Only when no thread is using the set.
  void give_back() noexcept;

  device_state& device;

private:
  static constexpr std::size_t most_streams = 4;

  stream& open(std::size_t index);

  const std::size_t m_limit;
  const backends::native_handle m_adopted;
  std::mutex m_opening;
  std::array<stream*, most_streams> m_streams{};
  std::atomic<std::size_t> m_count = 0;
  std::atomic<std::size_t> m_turn = 0;
};

} // namespace falx::detail
