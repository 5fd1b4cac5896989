#pragma once

#include "backends/backend.hpp"
#include "backends/common/printf_buffer.hpp"
#include "backends/opencl/driver.hpp"

#include <mutex>

namespace falx::backends::opencl {

/// Returns an event that completes with all the commands that the queue has been given.
owned_event end_of(cl_command_queue queue);

/// Each throws if the event's command failed.
bool has_finished(cl_event event);
void wait_for(cl_event event);

/// Two readings of the host's clock, in nanoseconds.
struct time_span {
  std::int64_t earliest = 0;
  std::int64_t latest = 0;
};

/// Turns a device's time stamps into the host's time.
class device_clock {
public:
  /// Converts a device time stamp that is close to `event`. `queued` brackets the call that enqueued the event's
  /// command.
  std::uint64_t host_time(std::int64_t stamp, cl_event event, time_span queued);

private:
  std::mutex m_mutex;
  std::int64_t m_offset = 0;
};

class marker final : public backends::marker {
public:
  /// Marks the end of the queue. `output` may be null.
  marker(cl_command_queue queue, cl_context context, device_clock& clock, bool timed,
         std::shared_ptr<printf_buffer> output);

  bool reached() override;
  void wait() override;
  std::uint64_t time() override;
  native_handle native() override { return reinterpret_cast<native_handle>(m_event.get()); }

  /// Returns a place for an event. If the caller puts a launch's event there, `time` is the start of that launch.
  std::shared_ptr<owned_event> time_by_launch() { return m_launch = std::make_shared<owned_event>(); }
  cl_event event() const { return m_event.get(); }
  cl_context context() const { return m_context; }

private:
  cl_context m_context;
  device_clock& m_clock;
  std::shared_ptr<printf_buffer> m_output;
  std::uint64_t m_launches; ///< How many launches `m_output` had seen when this was made.
  owned_event m_event;
  std::shared_ptr<owned_event> m_launch;
  time_span m_queued;
  std::mutex m_mutex;
  std::optional<std::uint64_t> m_time;
};

} // namespace falx::backends::opencl
