// Streams and events.

#include "state.hpp"

#include <chrono>

using namespace stand_in_hip;

struct ihipStream_t {};

struct ihipEvent_t {
  bool timed;
  int device;
  hipStream_t stream = nullptr;
  std::chrono::steady_clock::time_point time;
  std::atomic<bool> behind_kernel = false; ///< It was recorded in a busy stream.
};

namespace {

bool is_pending(hipEvent_t event) { return event->behind_kernel && the_state().kernel_runs; }

bool is_captured(hipStream_t stream) {
  const std::scoped_lock lock(the_state().mutex);
  return stream != nullptr && stream == the_state().captured;
}

bool has_lost_its_stream(hipEvent_t event) {
  const std::scoped_lock lock(the_state().mutex);
  return event->stream != nullptr && !the_state().streams.contains(event->stream);
}

hipError_t create_stream(hipStream_t* stream) {
  *stream = new ihipStream_t;
  the_state().streams[*stream] = current_device;
  log("stream " + std::to_string(the_state().visible.at(current_device).number));
  return hipSuccess;
}

} // namespace

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  ENTER();
  return flags == hipStreamNonBlocking ? create_stream(stream) : noted(hipErrorInvalidValue);
}

hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
  ENTER();
  *least = 1;
  *greatest = -1;
  return hipSuccess;
}

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned /*flags*/, int priority) {
  ENTER();
  note_argument(priority);
  return create_stream(stream);
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  ENTER_RELEASE();
  the_state().streams.erase(stream);
  delete stream;
  return outcome;
}

int hipGetStreamDeviceId(hipStream_t stream) {
  const std::scoped_lock lock(the_state().mutex);
  if (stream == nullptr) return current_device;
  return the_state().streams.contains(stream) ? the_state().streams[stream] : -1;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
  ENTER();
  thread_local hipStreamCaptureMode current = hipStreamCaptureModeGlobal;
  std::swap(current, *mode);
  return hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  ENTER();
  *status = is_captured(stream) ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
  return hipSuccess;
}

hipError_t hipStreamQuery(hipStream_t stream) {
  ENTER();
  if (is_captured(stream)) return noted(hipErrorStreamCaptureUnsupported);
  return the_state().is_busy(stream) ? hipErrorNotReady : hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  ENTER_UNLOCKED();
  if (is_captured(stream)) return noted(hipErrorStreamCaptureUnsupported);
  if (the_state().is_busy(stream)) the_state().wait_for_kernel();
  return hipSuccess;
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned /*flags*/) {
  ENTER();
  if (is_pending(event)) the_state().busy.push_back(stream);
  return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  ENTER();
  *event = new ihipEvent_t{(flags & hipEventDisableTiming) == 0, current_device};
  ++the_state().events_and_modules;
  return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event) {
  ENTER_RELEASE();
  delete event;
  --the_state().events_and_modules;
  return outcome;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  ENTER();
  if (event->device != hipGetStreamDeviceId(stream)) return noted(hipErrorInvalidHandle);
  event->stream = stream;
  event->behind_kernel = the_state().is_busy(stream);
  event->time = std::chrono::steady_clock::now();
  return hipSuccess;
}

hipError_t hipEventQuery(hipEvent_t event) {
  ENTER();
  return is_pending(event) ? hipErrorNotReady : hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  ENTER_UNLOCKED();
  // Some real versions would read freed memory here.
  if (has_lost_its_stream(event)) return noted(hipErrorInvalidHandle);
  if (is_pending(event)) the_state().wait_for_kernel();
  return hipSuccess;
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end) {
  ENTER();
  *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
  return noted(start->timed && end->timed && start->device == end->device ? hipSuccess : hipErrorInvalidHandle);
}
