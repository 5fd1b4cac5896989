#include "backends/cuda/context.hpp"

#include "backends/common/driver_calls.hpp"
#include "support/driver_scope.hpp"

#include <mutex>
#include <vector>

namespace falx::backends::cuda {
namespace {

struct open_context {
  const context* owner;
  CUdevice device;
  CUcontext handle;
};

struct open_contexts {
  std::mutex mutex;
  std::vector<open_context> all;
};

/// Never destroyed, since a context may open or close while the program's static objects are being destroyed.
open_contexts& registry() {
  static auto* const contexts = new open_contexts;
  return *contexts;
}

/// Enables peer access where it is possible. Without it, the driver copies between the two through host memory.
void allow_access(const open_context& from, const open_context& to) {
  if (!can_access(from.device, to.device, false)) return;
  const context_scope scope(from.handle);
  const CUresult result = driver().cuCtxEnablePeerAccess(to.handle, 0);
  if (result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED && result != CUDA_ERROR_TOO_MANY_PEERS)
    check(result, "cuCtxEnablePeerAccess");
}

} // namespace

context::~context() {
  if (m_handle == nullptr || forked()) return;
  const std::scoped_lock lock(registry().mutex);
  std::erase_if(registry().all, [&](const open_context& each) { return each.owner == this; });
  driver().cuDevicePrimaryCtxRelease_v2(m_device);
}

CUcontext context::handle() {
  refuse_after_fork();
  CUcontext known = m_handle.load(std::memory_order_acquire);
  return known != nullptr ? known : open();
}

CUcontext context::open() {
  const std::scoped_lock lock(registry().mutex);
  if (m_handle != nullptr) return m_handle;
  const support::driver_scope starting;
  open_context opened{this, m_device, nullptr};
  unsigned flags = 0;
  int is_active = 0;
  FALX_CUDA(cuDevicePrimaryCtxGetState, m_device, &flags, &is_active);
  m_was_already_open = is_active != 0;
  FALX_CUDA(cuDevicePrimaryCtxRetain, &opened.handle, m_device);
  try {
    for (const open_context& peer : registry().all) {
      allow_access(opened, peer);
      allow_access(peer, opened);
    }
    registry().all.push_back(opened);
  } catch (...) {
    driver().cuDevicePrimaryCtxRelease_v2(m_device);
    throw;
  }
  m_handle = opened.handle;
  return opened.handle;
}

void refuse_after_fork() {
  if (forked()) [[unlikely]]
    fail_after_fork("CUDA driver");
}

bool can_access(CUdevice from, CUdevice to, bool atomics) {
  if (from == to) return true;
  int supported = 0;
  const CUresult result = driver().cuDeviceGetP2PAttribute(
      &supported, atomics ? CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED : CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED,
      from, to);
  // A Jetson's driver has none of the calls for peers.
  if (result != CUDA_ERROR_NOT_SUPPORTED) check(result, "cuDeviceGetP2PAttribute");
  return supported != 0;
}

context_scope::context_scope(CUcontext wanted) {
  CUcontext current = nullptr;
  FALX_CUDA(cuCtxGetCurrent, &current);
  if (current == wanted) return;
  FALX_CUDA(cuCtxSetCurrent, wanted);
  m_displaced = current;
}

context_scope::~context_scope() {
  if (m_displaced != nullptr) driver().cuCtxSetCurrent(m_displaced);
}

owned_event make_event(bool timed) {
  CUevent event = nullptr;
  FALX_CUDA(cuEventCreate, &event, timed ? 0U : CU_EVENT_DISABLE_TIMING);
  return owned_event(event);
}

owned_stream make_stream() {
  CUstream stream = nullptr;
  FALX_CUDA(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  return owned_stream(stream);
}

bool is_idle(CUstream stream) {
  const CUresult result = driver().cuStreamQuery(stream);
  if (result != CUDA_ERROR_NOT_READY) check(result, "cuStreamQuery");
  return result == CUDA_SUCCESS;
}

} // namespace falx::backends::cuda
