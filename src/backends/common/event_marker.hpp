#pragma once

// Markers that are made of a driver's events, and their times on the host's clock.

#include "backends/backend.hpp"
#include "backends/common/backlog.hpp"
#include "backends/common/driver_calls.hpp"
#include "support/false_sharing.hpp"

#include <chrono>
#include <cmath>
#include <mutex>

namespace falx::backends {

/// An event whose time on the host's clock is known. The driver gives only the time between two events.
template <driver_calls Calls> struct time_anchor {
  /// The driver gives milliseconds as a float, which over this span still resolves a quarter of a microsecond.
  static constexpr std::chrono::seconds lifetime{4};

  bool is_recent() const { return std::chrono::steady_clock::now() - time < lifetime; }

  Calls::owned_event event;
  std::chrono::steady_clock::time_point time;
};

template <driver_calls Calls> using shared_anchor = std::shared_ptr<const time_anchor<Calls>>;

/// Relates one GPU's event times to the host's clock. It must outlive its anchors.
template <driver_calls Calls> class event_clock {
public:
  /// Returns an anchor that is recent enough to measure from, and records a new one if need be. The GPU must be
  /// current.
  shared_anchor<Calls> recent_anchor() {
    const std::scoped_lock lock(m_mutex);
    if (m_anchor != nullptr && m_anchor->is_recent()) return m_anchor;
    if (m_stream == nullptr) m_stream = Calls::make_stream();
    auto event = Calls::make_event(true);
    Calls::record(event.get(), m_stream.get());
    Calls::wait(event.get());
    m_anchor = std::make_shared<time_anchor<Calls>>(std::move(event), std::chrono::steady_clock::now());
    return m_anchor;
  }

private:
  std::mutex m_mutex;
  Calls::owned_stream m_stream;
  shared_anchor<Calls> m_anchor;
};

template <driver_calls Calls> class event_pool;

/// An event that returns to its pool when it is destroyed.
template <driver_calls Calls> struct pooled_event {
  pooled_event(std::shared_ptr<event_pool<Calls>> owner, Calls::owned_event event, shared_anchor<Calls> time)
      : pool(std::move(owner)), handle(std::move(event)), anchor(std::move(time)) {}
  ~pooled_event() {
    if (!Calls::forked()) pool->keep_event(std::move(handle), anchor != nullptr);
  }

  std::shared_ptr<event_pool<Calls>> pool;
  Calls::owned_event handle;
  shared_anchor<Calls> anchor; ///< Null unless the event is timed.
};

/// Creates and reuses the events of one stream. Each stream has its own pool, so that streams share no lock.
template <driver_calls Calls>
class alignas(support::false_sharing_bytes) event_pool : public std::enable_shared_from_this<event_pool<Calls>> {
public:
  /// It keeps `stream`, which may be null, for as long as any of its events exists.
  event_pool(Calls::context& where, event_clock<Calls>& clock, std::shared_ptr<void> stream)
      : m_context(where), m_clock(clock), m_stream(std::move(stream)) {}

  /// One thread at a time may call this. The GPU must be current.
  std::shared_ptr<pooled_event<Calls>> take(bool timed) {
    auto anchor = timed ? recent_anchor() : nullptr;
    return std::make_shared<pooled_event<Calls>>(this->shared_from_this(), take_event(timed), std::move(anchor));
  }
  Calls::context& owner() const { return m_context; }

private:
  friend pooled_event<Calls>;
  using owned_event = Calls::owned_event;

  static constexpr std::size_t max_spare_events = 1024;

  owned_event take_event(bool timed) {
    std::unique_lock lock(m_spare_mutex);
    std::vector<owned_event>& spare = m_spare_events[timed];
    if (spare.empty()) {
      spare.reserve(max_spare_events);
      lock.unlock();
      return Calls::make_event(timed);
    }
    owned_event event = std::move(spare.back());
    spare.pop_back();
    return event;
  }

  // Reuse is safe: a stream that was told to wait for an event is not affected when that event is recorded again.
  void keep_event(owned_event event, bool timed) noexcept {
    const std::scoped_lock lock(m_spare_mutex);
    if (m_spare_events[timed].size() < max_spare_events) m_spare_events[timed].push_back(std::move(event));
  }

  shared_anchor<Calls> recent_anchor() {
    if (m_anchor == nullptr || !m_anchor->is_recent()) {
      // The extra indirection gives this stream a reference count of its own, which no other stream writes to.
      const auto holder = std::make_shared<shared_anchor<Calls>>(m_clock.recent_anchor());
      m_anchor = {holder, holder->get()};
    }
    return m_anchor;
  }

  Calls::context& m_context;
  event_clock<Calls>& m_clock;
  std::shared_ptr<void> m_stream;
  shared_anchor<Calls> m_anchor;
  std::mutex m_spare_mutex;
  std::vector<owned_event> m_spare_events[2]; ///< Untimed, then timed.
};

/// The event is recorded once the commands that were in the stream's backlog when the marker was made have reached the
/// driver.
template <driver_calls Calls> class event_marker : public marker {
public:
  event_marker(std::shared_ptr<pooled_event<Calls>> event, std::shared_ptr<backlog> earlier)
      : m_event(std::move(event)), m_backlog(std::move(earlier)), m_position(m_backlog->end()) {}

  bool reached() override {
    const typename Calls::scope scope(m_event->pool->owner());
    if (!is_recorded() || !Calls::has_finished(m_event->handle.get())) return false;
    // Wait as well: only a wait flushes what kernels have printed, and nobody will wait for this work again.
    wait();
    return true;
  }

  void wait() override {
    const typename Calls::scope scope(m_event->pool->owner());
    Calls::wait(recorded_event());
    m_backlog->throw_failure(m_position);
  }

  std::uint64_t time() override {
    const typename Calls::scope scope(m_event->pool->owner());
    const time_anchor<Calls>& anchor = *m_event->anchor;
    const float milliseconds = Calls::milliseconds_between(anchor.event.get(), m_event->handle.get());
    return std::chrono::nanoseconds(anchor.time.time_since_epoch()).count() + std::llround(milliseconds * 1e6);
  }

  native_handle native() override { return reinterpret_cast<native_handle>(recorded_event()); }

  bool is_recorded() const { return m_backlog->has_issued(m_position); }
  /// Waits until the event has been recorded, and returns it.
  Calls::event recorded_event() const {
    Calls::refuse_after_fork();
    m_backlog->issue_until(m_position);
    return m_event->handle.get();
  }

private:
  std::shared_ptr<pooled_event<Calls>> m_event;
  std::shared_ptr<backlog> m_backlog;
  backlog::position m_position;
};

} // namespace falx::backends
