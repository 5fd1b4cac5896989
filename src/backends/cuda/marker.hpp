#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/backlog.hpp"
#include "backends/cuda/context.hpp"
#include "support/false_sharing.hpp"

#include <mutex>

namespace falx::backends::cuda {

struct time_anchor;
class event_pool;

/// Relates one GPU's event times to the host's clock. It must outlive its anchors.
class device_clock {
public:
  /// Returns an anchor that is recent enough to measure from, and records a new one if need be. The context must be
  /// current.
  std::shared_ptr<const time_anchor> recent_anchor();

private:
  std::mutex m_mutex;
  owned_stream m_stream;
  std::shared_ptr<const time_anchor> m_anchor;
};

/// An event that returns to its pool when it is destroyed.
struct pooled_event {
  pooled_event(std::shared_ptr<event_pool> owner, owned_event event, std::shared_ptr<const time_anchor> time)
      : pool(std::move(owner)), handle(std::move(event)), anchor(std::move(time)) {}
  ~pooled_event();

  std::shared_ptr<event_pool> pool;
  owned_event handle;
  std::shared_ptr<const time_anchor> anchor; ///< Null unless the event is timed.
};

/// Creates and reuses the events of one stream. Each stream has its own pool, so that streams share no lock.
class alignas(support::false_sharing_bytes) event_pool : public std::enable_shared_from_this<event_pool> {
public:
  event_pool(context& where, device_clock& clock) : m_context(where), m_clock(clock) {}

  /// One thread at a time may call this. The context must be current.
  std::shared_ptr<pooled_event> take(bool timed);
  context& owner() const { return m_context; }

private:
  friend pooled_event;

  owned_event take_event(bool timed);
  void keep_event(owned_event event, bool timed) noexcept;
  std::shared_ptr<const time_anchor> recent_anchor();

  context& m_context;
  device_clock& m_clock;
  std::shared_ptr<const time_anchor> m_anchor;
  std::mutex m_spare_mutex;
  std::vector<owned_event> m_spare_events[2]; ///< Untimed, then timed.
};

/// A marker made of a CUDA event. The event is recorded once the commands that were in the stream's backlog when the
/// marker was made have reached the driver.
class event_marker final : public marker {
public:
  event_marker(std::shared_ptr<pooled_event> event, std::shared_ptr<backlog> earlier)
      : m_event(std::move(event)), m_backlog(std::move(earlier)), m_position(m_backlog->end()) {}

  bool reached() override;
  void wait() override;
  std::uint64_t time() override;
  native_handle native() override { return reinterpret_cast<native_handle>(recorded_event()); }

  bool is_recorded() const { return m_backlog->has_issued(m_position); }
  /// Waits until the event has been recorded, and returns it.
  CUevent recorded_event() const;

private:
  std::shared_ptr<pooled_event> m_event;
  std::shared_ptr<backlog> m_backlog;
  backlog::position m_position;
};

} // namespace falx::backends::cuda
