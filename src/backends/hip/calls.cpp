#include "backends/hip/calls.hpp"

#include "backends/common/patterns.hpp"
#include "support/driver_scope.hpp"

namespace falx::backends::hip {
namespace {

/// "Not ready" is no error for `hipGetLastError`, so the program's own last error can stay.
bool is_ready(hipError_t result, std::string_view call) {
  if (result != hipErrorNotReady) check(result, call);
  return result == hipSuccess;
}

} // namespace

context_scope::context_scope(const context& wanted) {
  calls::refuse_after_fork();
  int current = 0;
  FALX_HIP(hipGetDevice, &current);
  if (current == wanted.ordinal) return;
  FALX_HIP(hipSetDevice, wanted.ordinal);
  m_displaced = current;
}

context_scope::~context_scope() {
  if (m_displaced >= 0) driver().hipSetDevice(m_displaced);
}

void calls::refuse_after_fork() {
  if (forked()) [[unlikely]]
    fail_after_fork("HIP runtime");
}

calls::owned_stream calls::make_stream() {
  // A GPU's first stream makes HIP build its own kernels for copies, which starts its compiler.
  const support::driver_scope starting;
  hipStream_t made = nullptr;
  FALX_HIP(hipStreamCreateWithFlags, &made, hipStreamNonBlocking);
  return owned_stream(made);
}

calls::owned_event calls::make_event(bool timed) {
  hipEvent_t made = nullptr;
  FALX_HIP(hipEventCreateWithFlags, &made, timed ? 0U : hipEventDisableTiming);
  return owned_event(made);
}

bool calls::has_finished(stream where) { return is_ready(driver().hipStreamQuery(where), "hipStreamQuery"); }
bool calls::has_finished(event point) { return is_ready(driver().hipEventQuery(point), "hipEventQuery"); }

bool calls::is_capturing(stream where) {
  // The null stream cannot be captured, and asking about it fails while another stream is.
  if (where == nullptr) return false;
  hipStreamCaptureStatus status{};
  FALX_HIP(hipStreamIsCapturing, where, &status);
  return status != hipStreamCaptureStatusNone;
}

float calls::milliseconds_between(event first, event second) {
  float milliseconds = 0;
  FALX_HIP(hipEventElapsedTime, &milliseconds, first, second);
  return milliseconds;
}

void calls::copy(void* to, const void* from, std::uint64_t bytes, stream where) {
  FALX_HIP(hipMemcpyAsync, to, from, bytes, hipMemcpyDefault, where);
}

void calls::set_words(void* start, std::span<const std::byte> word, std::uint64_t count, stream where) {
  if (word.size() == 1)
    FALX_HIP(hipMemsetD8Async, start, word_of<unsigned char>(word), count, where);
  else if (word.size() == 2)
    FALX_HIP(hipMemsetD16Async, start, word_of<unsigned short>(word), count, where);
  else
    FALX_HIP(hipMemsetD32Async, start, word_of<int>(word), count, where);
}

} // namespace falx::backends::hip
