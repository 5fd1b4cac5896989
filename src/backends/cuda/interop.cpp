#include "backends/cuda/interop.hpp"

#include "errors/fail.hpp"

#include <algorithm>

namespace falx::backends::cuda {
namespace {

/// CU_STREAM_LEGACY and CU_STREAM_PER_THREAD.
constexpr native_handle legacy_stream = 1;
constexpr native_handle per_thread_stream = 2;

} // namespace

native_handle interop::native_device() {
  m_batches.revoke();
  return m_primary.device();
}

native_handle interop::native_context() {
  m_batches.revoke();
  CUcontext handle = m_primary.handle();
  FALX_CUDA(cuCtxSetCurrent, handle);
  return reinterpret_cast<native_handle>(handle);
}

held_native interop::adopt_context(native_handle context) {
  m_batches.revoke();
  const auto handle = reinterpret_cast<CUcontext>(context);
  if (handle == nullptr || !is_on_this_gpu(handle) || handle != m_primary.handle()) return {};
  return {held_native(), handle};
}

// The null stream means the default stream of the calling thread's context, or of this GPU if the thread has none.
native_handle interop::adopt_queue(native_handle queue) {
  m_batches.revoke();
  CUcontext owner = nullptr;
  if (queue > per_thread_stream)
    FALX_CUDA(cuStreamGetCtx, reinterpret_cast<CUstream>(queue), &owner);
  else
    FALX_CUDA(cuCtxGetCurrent, &owner);
  if (queue == per_thread_stream)
    fail(sycl::errc::invalid, "make_queue: a queue is used by several threads, so it cannot be a per-thread stream");
  return owner == nullptr || is_on_this_gpu(owner) ? std::max(queue, legacy_stream) : 0;
}

bool interop::is_on_this_gpu(CUcontext context) const {
  const context_scope scope(context);
  CUdevice owner = 0;
  FALX_CUDA(cuCtxGetDevice, &owner);
  return owner == m_primary.device();
}

} // namespace falx::backends::cuda
