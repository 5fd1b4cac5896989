#include "backends/cuda/marker.hpp"

#include <chrono>
#include <cmath>

namespace falx::backends::cuda {

using clock = std::chrono::steady_clock;

/// The driver tells only the time between two events. This is an event whose time on the host's clock is known.
struct time_anchor {
  owned_event event;
  clock::time_point time;
};

namespace {

/// The driver gives milliseconds as a float, which over this span still resolves a quarter of a microsecond.
constexpr auto anchor_lifetime = std::chrono::seconds(4);
constexpr std::size_t max_spare_events = 1024;

} // namespace

class marker_source::event_marker final : public marker {
public:
  event_marker(marker_source& source, owned_event event, std::shared_ptr<const time_anchor> anchor)
      : m_source(source), m_event(std::move(event)), m_anchor(std::move(anchor)) {}

  ~event_marker() override {
    if (!forked()) m_source.keep_event(std::move(m_event), m_anchor != nullptr);
  }

  bool reached() override {
    const context_scope scope(m_source.m_context);
    const CUresult result = driver().cuEventQuery(m_event.get());
    if (result == CUDA_ERROR_NOT_READY) return false;
    check(result, "cuEventQuery");
    return true;
  }

  void wait() override {
    const context_scope scope(m_source.m_context);
    FALX_CUDA(cuEventSynchronize, m_event.get());
  }

  std::uint64_t time() override {
    const context_scope scope(m_source.m_context);
    float milliseconds = 0;
    FALX_CUDA(cuEventElapsedTime, &milliseconds, m_anchor->event.get(), m_event.get());
    return std::chrono::nanoseconds(m_anchor->time.time_since_epoch()).count() + std::llround(milliseconds * 1e6);
  }

  native_handle native() override { return reinterpret_cast<native_handle>(m_event.get()); }

private:
  marker_source& m_source;
  owned_event m_event;
  std::shared_ptr<const time_anchor> m_anchor;
};

std::unique_ptr<marker> marker_source::mark(CUstream stream, bool timed) {
  auto anchor = timed ? recent_anchor() : nullptr;
  owned_event event = take_event(timed);
  FALX_CUDA(cuEventRecord, event.get(), stream);
  return std::make_unique<event_marker>(*this, std::move(event), std::move(anchor));
}

owned_event marker_source::take_event(bool timed) {
  const std::scoped_lock lock(m_spare_mutex);
  std::vector<owned_event>& spare = m_spare_events[timed];
  if (spare.empty()) {
    spare.reserve(max_spare_events);
    return make_event(timed);
  }
  owned_event event = std::move(spare.back());
  spare.pop_back();
  return event;
}

// A stream that was told to wait for an event is not affected when that event is recorded again.
void marker_source::keep_event(owned_event event, bool timed) noexcept {
  const std::scoped_lock lock(m_spare_mutex);
  if (m_spare_events[timed].size() < max_spare_events) m_spare_events[timed].push_back(std::move(event));
}

std::shared_ptr<const time_anchor> marker_source::recent_anchor() {
  const std::scoped_lock lock(m_anchor_mutex);
  if (m_anchor != nullptr && clock::now() - m_anchor->time < anchor_lifetime) return m_anchor;
  if (m_anchor_stream == nullptr) m_anchor_stream = make_stream();
  owned_event event = make_event(true);
  FALX_CUDA(cuEventRecord, event.get(), m_anchor_stream.get());
  FALX_CUDA(cuEventSynchronize, event.get());
  m_anchor = std::make_shared<time_anchor>(std::move(event), clock::now());
  return m_anchor;
}

} // namespace falx::backends::cuda
