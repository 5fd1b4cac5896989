#pragma once

#include <atomic>
#include <cstdint>

namespace falx::detail {

/// Counts a stream's commands. A command's position is its number in that count, from 1, so telling whether it has
/// finished often needs no driver. Any thread may read it without a lock.
///
/// A thread that has waited for the driver releases `m_passed`, so one that acquires it sees the commands' effects too.
class timeline {
public:
  /// The position of the last command, which a thread may still be giving to the driver.
  std::uint64_t end() const noexcept { return m_begun.load(std::memory_order_acquire); }
  /// The position of the last command that the driver has been given in full.
  std::uint64_t given() const noexcept { return m_given.load(std::memory_order_acquire); }
  /// Whether the command at that position is known to have finished.
  bool has_passed(std::uint64_t position) const noexcept {
    return m_passed.load(std::memory_order_acquire) >= position;
  }
  bool idle() const noexcept { return has_passed(end()); }

  // One thread at a time calls these two, before and after it gives the driver a command.
  void begin_command() noexcept { m_begun.store(end() + 1, std::memory_order_release); }
  void end_command() noexcept { m_given.store(end(), std::memory_order_release); }

  void note_passed(std::uint64_t position) noexcept {
    std::uint64_t known = m_passed.load(std::memory_order_relaxed);
    while (known < position && !m_passed.compare_exchange_weak(known, position, std::memory_order_acq_rel)) {
    }
  }

private:
  std::atomic<std::uint64_t> m_begun = 0;
  std::atomic<std::uint64_t> m_given = 0;
  std::atomic<std::uint64_t> m_passed = 0;
};

} // namespace falx::detail
