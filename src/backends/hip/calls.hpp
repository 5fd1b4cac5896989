#pragma once

// A thread's current GPU, the owners of HIP's handles, and the calls through which the shared code reaches HIP.

#include "backends/common/driver_calls.hpp"
#include "backends/hip/driver.hpp"

#include <memory>

namespace falx::backends::hip {

/// HIP has no contexts to open, and knows a GPU by its number among those that the masks leave.
struct context {
  int ordinal;
};

/// Makes a GPU the thread's current one, and then puts back the one before, on which the program may rely. It throws in
/// the child of a fork.
class context_scope {
public:
  explicit context_scope(const context& wanted);
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;
  ~context_scope();

private:
  int m_displaced = -1;
};

/// While any thread captures a stream, HIP treats a wait, a query or an allocation as an error, and invalidates the
/// capture. This exempts the calling thread.
class relaxed_capture_scope {
public:
  relaxed_capture_scope() { FALX_HIP(hipThreadExchangeStreamCaptureMode, &m_mode); }
  relaxed_capture_scope(const relaxed_capture_scope&) = delete;
  relaxed_capture_scope& operator=(const relaxed_capture_scope&) = delete;
  ~relaxed_capture_scope() { driver().hipThreadExchangeStreamCaptureMode(&m_mode); }

private:
  hipStreamCaptureMode m_mode = hipStreamCaptureModeRelaxed;
};

/// A deleter for HIP's handles. It ignores failures, and does nothing in the child of a fork, which owns no handles.
template <auto Destroy> struct destroy_with {
  void operator()(auto* handle) const noexcept {
    if (!forked()) (driver().*Destroy)(handle);
  }
};

/// HIP's `driver_calls`.
struct calls {
  using context = hip::context;
  using scope = context_scope;
  using relaxed_scope = relaxed_capture_scope;
  using stream = hipStream_t;
  using event = hipEvent_t;
  using owned_stream = std::unique_ptr<ihipStream_t, destroy_with<&api::hipStreamDestroy>>;
  using owned_event = std::unique_ptr<ihipEvent_t, destroy_with<&api::hipEventDestroy>>;

  /// Some versions of `hipEventSynchronize` ask the event's stream whether it is being captured, even if it is gone.
  static constexpr bool events_need_their_stream = true;

  static bool forked() { return hip::forked(); }
  static void refuse_after_fork();
  /// The stream is non-blocking, so it never waits for the program's own work on the null stream.
  static owned_stream make_stream();
  static owned_event make_event(bool timed);
  static bool has_finished(stream where);
  static bool has_finished(event point);
  static bool is_capturing(stream where);
  static void wait(stream where) { FALX_HIP(hipStreamSynchronize, where); }
  static void wait(event point) { FALX_HIP(hipEventSynchronize, point); }
  static void record(event point, stream where) { FALX_HIP(hipEventRecord, point, where); }
  static void follow(stream where, event point) { FALX_HIP(hipStreamWaitEvent, where, point, 0); }
  static float milliseconds_between(event first, event second);
  static void copy(void* to, const void* from, std::uint64_t bytes, stream where);
  static void set_words(void* start, std::span<const std::byte> word, std::uint64_t count, stream where);
};

} // namespace falx::backends::hip
