#pragma once

// The deferred commands of one stream. The driver would block the caller on the first of them, so they are issued to it
// later and in order, either by a thread that waits for them or by the backlog's own thread.

#include "support/false_sharing.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace falx::backends {

/// One thread at a time adds commands. Any thread may call the other members.
class alignas(support::false_sharing_bytes) backlog {
public:
  /// A count of the commands that have been added.
  using position = std::uint64_t;

  position end() const { return m_added.load(std::memory_order_acquire); }
  bool has_issued(position point) const { return m_issued.load(std::memory_order_acquire) >= point; }
  bool empty() const { return has_issued(end()); }

  /// Waits only if the backlog is full, or if the system has no thread to spare.
  void add(std::function<void()> command);
  /// Returns once all commands before that point have been issued.
  void issue_until(position point);
  /// Issues all commands, and ends the thread. It must be called before the backlog is destroyed.
  void close();

  /// Adds the failure of a command that was given before the backlog's own, but reached the driver late.
  void note_failure(std::exception_ptr failure);
  /// Throws what a command before that point threw. The failure stays until `take_failure` reports it.
  void throw_failure(position point);
  void take_failure(position point);

private:
  void serve();
  void issue_until(position point, std::unique_lock<std::mutex>& lock);
  /// The caller holds the mutex.
  void keep_failure(std::exception_ptr failure, position seen_from);

  std::atomic<position> m_added = 0;
  std::atomic<position> m_issued = 0; ///< A thread that acquires it sees what those commands did to their stream.
  std::mutex m_mutex;
  std::condition_variable m_arrived;
  std::condition_variable m_progressed;
  std::deque<std::function<void()>> m_commands;
  bool m_issuing = false;
  bool m_closed = false;
  std::exception_ptr m_failure; ///< Only the first failure is kept.
  position m_failure_seen_from = 0;
  std::atomic<bool> m_has_ever_failed = false;
  std::thread m_thread;
};

} // namespace falx::backends
