#pragma once

#include "backends/cuda/driver.hpp"

#include <atomic>
#include <memory>

namespace falx::backends::cuda {

/// A GPU's primary context, which the CUDA runtime and NVIDIA's libraries share. It opens when first asked for.
class context {
public:
  explicit context(CUdevice device) : m_device(device) {}
  context(const context&) = delete;
  context& operator=(const context&) = delete;
  ~context();

  CUdevice device() const { return m_device; }
  /// Opens the context if need be. Throws in the child of a fork.
  CUcontext handle();
  /// Whether something else in the process had opened it before Falx did.
  bool was_already_open() const { return m_was_already_open; }

private:
  CUcontext open();

  CUdevice m_device;
  std::atomic<CUcontext> m_handle = nullptr;
  std::atomic<bool> m_was_already_open = false;
};

/// Throws, with advice, in the child of a fork.
void refuse_after_fork();

/// Whether kernels of one GPU can reach the memory of another, and with atomic operations if asked.
bool can_access(CUdevice from, CUdevice to, bool atomics);

/// Makes a context the thread's current one. If the thread had another, the program may rely on it, so that one is put
/// back; if it had none, this one stays, which makes the next scope cheap.
class context_scope {
public:
  explicit context_scope(context& wanted) : context_scope(wanted.handle()) {}
  explicit context_scope(CUcontext wanted);
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;
  ~context_scope();

private:
  CUcontext m_displaced = nullptr;
};

/// While any thread captures a stream, the driver treats a wait or a query on another stream as an error, and
/// invalidates the capture. This exempts the calling thread.
class relaxed_capture_scope {
public:
  relaxed_capture_scope() { FALX_CUDA(cuThreadExchangeStreamCaptureMode, &m_mode); }
  relaxed_capture_scope(const relaxed_capture_scope&) = delete;
  relaxed_capture_scope& operator=(const relaxed_capture_scope&) = delete;
  ~relaxed_capture_scope() { driver().cuThreadExchangeStreamCaptureMode(&m_mode); }

private:
  CUstreamCaptureMode m_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
};

/// A deleter for driver handles. It ignores failures, and does nothing in the child of a fork, which owns no handles.
template <auto Destroy> struct destroy_with {
  void operator()(auto* handle) const noexcept {
    if (!forked()) (driver().*Destroy)(handle);
  }
};

using owned_event = std::unique_ptr<CUevent_st, destroy_with<&api::cuEventDestroy_v2>>;
using owned_stream = std::unique_ptr<CUstream_st, destroy_with<&api::cuStreamDestroy_v2>>;

// Each works in the current context.
owned_event make_event(bool timed);
/// The stream is non-blocking, so it never waits for the program's own work on CUDA's default stream.
owned_stream make_stream();
/// Whether all of its work has finished. Throws if that failed.
bool is_idle(CUstream stream);

} // namespace falx::backends::cuda
