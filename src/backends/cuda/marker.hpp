#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/context.hpp"

#include <mutex>

namespace falx::backends::cuda {

struct time_anchor;

/// Makes one GPU's markers, reusing their events. It must outlive them.
class marker_source {
public:
  explicit marker_source(context& where) : m_context(where) {}

  /// The context must be current.
  std::unique_ptr<marker> mark(CUstream stream, bool timed);

private:
  class event_marker;

  owned_event take_event(bool timed);
  void keep_event(owned_event event, bool timed) noexcept;
  std::shared_ptr<const time_anchor> recent_anchor();

  context& m_context;
  std::mutex m_spare_mutex;
  std::vector<owned_event> m_spare_events[2]; ///< Untimed, then timed.
  std::mutex m_anchor_mutex;
  owned_stream m_anchor_stream;
  std::shared_ptr<const time_anchor> m_anchor;
};

} // namespace falx::backends::cuda
