#include "backends/cuda/marker.hpp"

#include <chrono>
#include <cmath>

namespace falx::backends::cuda {

using clock = std::chrono::steady_clock;

/// An event whose time on the host's clock is known. The driver gives only the time between two events.
struct time_anchor {
  owned_event event;
  clock::time_point time;
};

namespace {

/// The driver gives milliseconds as a float, which over this span still resolves a quarter of a microsecond.
constexpr auto anchor_lifetime = std::chrono::seconds(4);
constexpr std::size_t max_spare_events = 1024;

bool is_recent(const std::shared_ptr<const time_anchor>& anchor) {
  return anchor != nullptr && clock::now() - anchor->time < anchor_lifetime;
}

} // namespace

CUevent event_marker::recorded_event() const {
  refuse_after_fork();
  m_backlog->issue_until(m_position);
  return m_event->handle.get();
}

bool event_marker::reached() {
  const context_scope scope(m_event->pool->owner());
  if (!is_recorded()) return false;
  const CUresult result = driver().cuEventQuery(m_event->handle.get());
  if (result == CUDA_ERROR_NOT_READY) return false;
  check(result, "cuEventQuery");
  // Wait as well: only a wait makes the driver flush its printf buffer, and nobody will wait for this work again.
  wait();
  return true;
}

void event_marker::wait() {
  const context_scope scope(m_event->pool->owner());
  FALX_CUDA(cuEventSynchronize, recorded_event());
  m_backlog->throw_failure(m_position);
}

std::uint64_t event_marker::time() {
  const context_scope scope(m_event->pool->owner());
  const time_anchor& anchor = *m_event->anchor;
  float milliseconds = 0;
  FALX_CUDA(cuEventElapsedTime, &milliseconds, anchor.event.get(), m_event->handle.get());
  return std::chrono::nanoseconds(anchor.time.time_since_epoch()).count() + std::llround(milliseconds * 1e6);
}

pooled_event::~pooled_event() {
  if (!forked()) pool->keep_event(std::move(handle), anchor != nullptr);
}

std::shared_ptr<pooled_event> event_pool::take(bool timed) {
  auto anchor = timed ? recent_anchor() : nullptr;
  return std::make_shared<pooled_event>(shared_from_this(), take_event(timed), std::move(anchor));
}

owned_event event_pool::take_event(bool timed) {
  std::unique_lock lock(m_spare_mutex);
  std::vector<owned_event>& spare = m_spare_events[timed];
  if (spare.empty()) {
    spare.reserve(max_spare_events);
    lock.unlock();
    return make_event(timed);
  }
  owned_event event = std::move(spare.back());
  spare.pop_back();
  return event;
}

// Reuse is safe: a stream that was told to wait for an event is not affected when that event is recorded again.
void event_pool::keep_event(owned_event event, bool timed) noexcept {
  const std::scoped_lock lock(m_spare_mutex);
  if (m_spare_events[timed].size() < max_spare_events) m_spare_events[timed].push_back(std::move(event));
}

std::shared_ptr<const time_anchor> event_pool::recent_anchor() {
  if (!is_recent(m_anchor)) {
    // The extra indirection gives this stream a reference count of its own, which no other stream writes to.
    const auto holder = std::make_shared<std::shared_ptr<const time_anchor>>(m_clock.recent_anchor());
    m_anchor = {holder, holder->get()};
  }
  return m_anchor;
}

std::shared_ptr<const time_anchor> device_clock::recent_anchor() {
  const std::scoped_lock lock(m_mutex);
  if (is_recent(m_anchor)) return m_anchor;
  if (m_stream == nullptr) m_stream = make_stream();
  owned_event event = make_event(true);
  FALX_CUDA(cuEventRecord, event.get(), m_stream.get());
  FALX_CUDA(cuEventSynchronize, event.get());
  m_anchor = std::make_shared<time_anchor>(std::move(event), clock::now());
  return m_anchor;
}

} // namespace falx::backends::cuda
