#pragma once

#include "backends/backend.hpp"
#include "runtime/streams/timeline.hpp"

#include <exception>

namespace falx::detail {

/// A position in a stream, with the driver's marker for it.
///
/// One that is asked for while another thread is giving the stream a command is pending at first. That thread records
/// it afterwards, so whoever asks never waits for a driver's compile or copy.
class marker {
public:
  marker(timeline& progress, std::uint64_t at) : position(at), m_progress(progress) {}

  /// Calls `mark` to get the driver's marker. If that throws, so do `reached` and `recorded` from then on.
  template <typename Mark> void record(Mark mark) noexcept {
    try {
      m_driver = mark();
    } catch (...) {
      m_failure = std::current_exception();
    }
    m_pending.store(false, std::memory_order_release);
  }

  bool is_pending() const noexcept { return m_pending.load(std::memory_order_acquire); }
  bool has_failed() const noexcept { return !is_pending() && m_failure; }

  /// Returns the driver's marker, or null while this is pending.
  backends::marker* recorded() const {
    if (is_pending()) return nullptr;
    if (m_failure) std::rethrow_exception(m_failure);
    return m_driver.get();
  }

  /// Whether all work before it has finished. It never blocks, and throws if that work failed.
  bool reached() const {
    if (m_progress.has_passed(position)) return true;
    if (backends::marker* driver = recorded(); driver == nullptr || !driver->reached()) return false;
    m_progress.note_passed(position);
    return true;
  }

  const std::uint64_t position;

private:
  timeline& m_progress;
  std::atomic<bool> m_pending = true; ///< Clearing it releases the next two.
  std::unique_ptr<backends::marker> m_driver;
  std::exception_ptr m_failure;
};

using marker_ptr = std::shared_ptr<marker>;

} // namespace falx::detail
