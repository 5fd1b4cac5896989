#include "backends/hip/interop.hpp"

#include "backends/common/native_launch.hpp"
#include "backends/hip/kernel.hpp"
#include "errors/fail.hpp"

namespace falx::backends::hip {
namespace {

/// The value of `hipStreamPerThread`.
constexpr native_handle per_thread_stream = 2;

hipFunction_t function_of(native_handle kernel) { return reinterpret_cast<hipFunction_t>(kernel); }

} // namespace

hipCtx_t interop::own_context() const {
  calls::refuse_after_fork();
  hipCtx_t handle = nullptr;
  FALX_HIP(hipDevicePrimaryCtxRetain, &handle, m_context.ordinal);
  return handle;
}

native_handle interop::native_context() {
  hipCtx_t handle = own_context();
  FALX_HIP(hipSetDevice, m_context.ordinal);
  return reinterpret_cast<native_handle>(handle);
}

held_native interop::adopt_context(native_handle context) {
  hipCtx_t handle = own_context();
  return {held_native(), reinterpret_cast<hipCtx_t>(context) == handle ? handle : nullptr};
}

// The null stream is that of the calling thread's current GPU.
native_handle interop::adopt_queue(native_handle queue) {
  calls::refuse_after_fork();
  if (queue == per_thread_stream)
    fail(sycl::errc::invalid, "make_queue: a queue is used by several threads, so it cannot be a per-thread stream");
  int owner = -1;
  if (queue > per_thread_stream)
    owner = driver().hipGetStreamDeviceId(reinterpret_cast<hipStream_t>(queue));
  else
    FALX_HIP(hipGetDevice, &owner);
  return owner == m_context.ordinal ? std::max(queue, null_stream) : 0;
}

void interop::follow_event(native_handle queue, native_handle event) {
  const context_scope scope(m_context);
  calls::follow(reinterpret_cast<hipStream_t>(queue), reinterpret_cast<hipEvent_t>(event));
}

native_kernel_facts interop::describe(native_handle kernel) {
  calls::refuse_after_fork();
  const char* const name = driver().hipKernelNameRef(function_of(kernel));
  return {name != nullptr ? name : "(a HIP function)"};
}

native_handle interop::program_of(native_handle kernel) {
  return reinterpret_cast<native_handle>(m_modules.module_of(function_of(kernel)));
}

std::unique_ptr<loaded_kernel> interop::load(native_handle kernel) {
  const context_scope scope(m_context);
  return std::make_unique<function>(function_of(kernel), m_lanes);
}

void interop::run(native_handle queue, const native_launch& launch) {
  native_parameters parameters(launch, "HIP");
  const grid_plan plan = plan_native(launch, function(function_of(launch.kernel), m_lanes).max_group_size);
  expect_one_grid(plan, max_grid_for(plan), "HIP");
  const auto [x, y, z] = plan.block_size;
  FALX_HIP(hipModuleLaunchKernel, function_of(launch.kernel), plan.size[0], plan.size[1], plan.size[2], x, y, z,
           launch.local_bytes, reinterpret_cast<hipStream_t>(queue), parameters.addresses.data(), nullptr);
}

} // namespace falx::backends::hip
