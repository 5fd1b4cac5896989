#include "backends/opencl/marker.hpp"

#include "backends/opencl/query.hpp"

#include <chrono>

namespace falx::backends::opencl {
namespace {

std::int64_t now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

std::int64_t stamp_of(cl_event event, cl_profiling_info which) {
  return FALX_OPENCL_QUERY(clGetEventProfilingInfo, event).get<std::int64_t>(which);
}

} // namespace

owned_event end_of(cl_command_queue queue) {
  cl_event event = nullptr;
  FALX_OPENCL(clEnqueueMarkerWithWaitList, queue, 0, nullptr, &event);
  return owned_event(event);
}

bool has_finished(cl_event event) {
  const auto status = FALX_OPENCL_QUERY(clGetEventInfo, event).get<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < 0) raise(status, "a command on the device");
  return status == CL_COMPLETE;
}

void wait_for(cl_event event) {
  const cl_int result = driver().clWaitForEvents(1, &event);
  // The event's own status names the cause.
  if (result == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) has_finished(event);
  check(result, "clWaitForEvents");
}

// The offset moves only when a reading contradicts it, so it follows a drift and adds no jitter to short intervals.
std::uint64_t device_clock::host_time(std::int64_t stamp, cl_event event, time_span queued) {
  const std::int64_t known = stamp_of(event, CL_PROFILING_COMMAND_QUEUED);
  const std::scoped_lock lock(m_mutex);
  m_offset = std::clamp(m_offset, queued.earliest - known, queued.latest - known);
  return stamp + m_offset;
}

marker::marker(cl_command_queue queue, cl_context context, device_clock& clock, bool timed,
               std::shared_ptr<printf_buffer> output)
    : m_context(context), m_clock(clock), m_output(std::move(output)), m_launches(m_output ? m_output->launches() : 0) {
  if (timed) m_queued.earliest = now();
  m_event = end_of(queue);
  if (timed) m_queued.latest = now();
  FALX_OPENCL(clFlush, queue);
}

bool marker::reached() {
  if (!has_finished(m_event.get())) return false;
  if (m_output != nullptr) m_output->settle(m_launches);
  return true;
}

void marker::wait() {
  wait_for(m_event.get());
  if (m_output != nullptr) m_output->settle(m_launches);
}

std::uint64_t marker::time() {
  const std::scoped_lock lock(m_mutex);
  if (m_time) return *m_time;
  const std::int64_t stamp = m_launch != nullptr && *m_launch != nullptr
                                 ? stamp_of(m_launch->get(), CL_PROFILING_COMMAND_START)
                                 : stamp_of(m_event.get(), CL_PROFILING_COMMAND_END);
  m_time = m_clock.host_time(stamp, m_event.get(), m_queued);
  return *m_time;
}

} // namespace falx::backends::opencl
