#pragma once

#include "backends/common/patterns.hpp"
#include "backends/cuda/context.hpp"

namespace falx::backends::cuda {

/// CUDA's `driver_calls`.
struct calls {
  using context = cuda::context;
  using scope = context_scope;
  using relaxed_scope = relaxed_capture_scope;
  using stream = CUstream;
  using event = CUevent;
  using owned_stream = cuda::owned_stream;
  using owned_event = cuda::owned_event;

  static constexpr bool events_need_their_stream = false;

  static bool forked() { return cuda::forked(); }
  static void refuse_after_fork() { cuda::refuse_after_fork(); }
  static owned_stream make_stream() { return cuda::make_stream(); }
  static owned_event make_event(bool timed) { return cuda::make_event(timed); }
  static bool has_finished(stream where) { return is_idle(where); }
  static void wait(stream where) { FALX_CUDA(cuStreamSynchronize, where); }
  static void wait(event point) { FALX_CUDA(cuEventSynchronize, point); }
  static void record(event point, stream where) { FALX_CUDA(cuEventRecord, point, where); }
  static void follow(stream where, event point) { FALX_CUDA(cuStreamWaitEvent, where, point, 0); }

  static bool has_finished(event point) {
    const CUresult result = driver().cuEventQuery(point);
    if (result != CUDA_ERROR_NOT_READY) check(result, "cuEventQuery");
    return result == CUDA_SUCCESS;
  }

  static bool is_capturing(stream where) {
    CUstreamCaptureStatus status{};
    FALX_CUDA(cuStreamIsCapturing, where, &status);
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  static float milliseconds_between(event first, event second) {
    float milliseconds = 0;
    FALX_CUDA(cuEventElapsedTime, &milliseconds, first, second);
    return milliseconds;
  }

  static void copy(void* to, const void* from, std::uint64_t bytes, stream where) {
    FALX_CUDA(cuMemcpyAsync, address_of(to), address_of(from), bytes, where);
  }

  static void set_words(void* start, std::span<const std::byte> word, std::uint64_t count, stream where) {
    if (word.size() == 1)
      FALX_CUDA(cuMemsetD8Async, address_of(start), word_of<std::uint8_t>(word), count, where);
    else if (word.size() == 2)
      FALX_CUDA(cuMemsetD16Async, address_of(start), word_of<std::uint16_t>(word), count, where);
    else
      FALX_CUDA(cuMemsetD32Async, address_of(start), word_of<std::uint32_t>(word), count, where);
  }
};

} // namespace falx::backends::cuda
