#pragma once

// Interoperation with a back end's own objects.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/cuda_interop.hpp>
#include <sycl/detail/hip_interop.hpp>
#include <sycl/detail/native_objects.hpp>
#include <sycl/detail/opencl_interop.hpp>
#include <sycl/local_accessor.hpp>

namespace falx::detail {

// If the back end counts references to the native object, each of these adds one that the caller must release.
FALX_EXPORT native_handle native_of(const sycl::platform& platform);
FALX_EXPORT native_handle native_of(const sycl::device& device);
FALX_EXPORT native_handle native_of(const sycl::context& context);
FALX_EXPORT native_handle native_of(const sycl::queue& queue);
FALX_EXPORT native_handle native_of(const sycl::event& event);

// Each throws `errc::invalid` if the handle belongs to no visible device.
FALX_EXPORT sycl::platform adopt_platform(sycl::backend backend, native_handle platform);
FALX_EXPORT sycl::device adopt_device(sycl::backend backend, native_handle device);
FALX_EXPORT sycl::context adopt_context(sycl::backend backend, native_handle context,
                                        const sycl::async_handler& handler);
FALX_EXPORT sycl::queue adopt_queue(native_handle queue, const sycl::context& context,
                                    const sycl::async_handler& handler);

} // namespace falx::detail

namespace sycl {

template <backend Backend, typename SyclType> backend_return_t<Backend, SyclType> get_native(const SyclType& object) {
  falx::detail::expect_backend(Backend, object.get_backend());
  using native = backend_return_t<Backend, SyclType>;
  if constexpr (std::is_class_v<native>)
    return falx::detail::to_natives<native>(falx::detail::natives_of(object));
  else
    return falx::detail::to_native<native>(falx::detail::native_of(object));
}

/// Waits for the buffer's commands, and moves its contents to a device of the back end.
template <backend Backend, typename T, int D, typename Allocator>
backend_return_t<Backend, buffer<T, D, Allocator>> get_native(const buffer<T, D, Allocator>& object) {
  return falx::detail::to_native<backend_return_t<Backend, buffer<T, D, Allocator>>>(
      falx::detail::native_of(Backend, object.falx_handle()));
}

/// In a kernel, a CUDA or HIP device's native type for an accessor is a plain pointer.
template <backend Backend, typename T, int D, access_mode Mode, target Target, access::placeholder IsPlaceholder,
          std::enable_if_t<Backend == backend::cuda || Backend == backend::hip, int> = 0>
T* get_native(const accessor<T, D, Mode, Target, IsPlaceholder>& object) {
  return const_cast<T*>(static_cast<const T*>(object.get_pointer()));
}
template <backend Backend, typename T, int D,
          std::enable_if_t<Backend == backend::cuda || Backend == backend::hip, int> = 0>
T* get_native(const local_accessor<T, D>& object) {
  return object.get_pointer().get();
}

template <backend Backend> platform make_platform(const backend_input_t<Backend, platform>& native) {
  return falx::detail::adopt_platform(Backend, falx::detail::from_native(native));
}

template <backend Backend> device make_device(const backend_input_t<Backend, device>& native) {
  return falx::detail::adopt_device(Backend, falx::detail::from_native(native));
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context>& native, const async_handler& handler = {}) {
  return falx::detail::adopt_context(Backend, falx::detail::from_native(native), handler);
}

/// The queue is in order. A CUDA or HIP stream stays the caller's, and must outlive it.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue>& native, const context& owner,
                 const async_handler& handler = {}) {
  falx::detail::expect_backend(Backend, owner.get_backend());
  return falx::detail::adopt_queue(falx::detail::from_native(native), owner, handler);
}

template <backend Backend> event make_event(const backend_input_t<Backend, event>& native, const context& owner) {
  falx::detail::expect_backend(Backend, owner.get_backend());
  if constexpr (std::is_class_v<backend_input_t<Backend, event>>)
    return falx::detail::adopt_events(falx::detail::from_natives(native), owner);
  else
    return falx::detail::adopt_events({falx::detail::from_native(native)}, owner);
}

/// DPC++ takes a single OpenCL event.
template <backend Backend, typename T, std::enable_if_t<std::is_same_v<T, _cl_event>, int> = 0>
event make_event(T* native, const context& owner) {
  return sycl::make_event<Backend>(std::vector<T*>(1, native), owner);
}

/// The buffer starts as a copy of the memory object, made once `available` has completed, and writes back to it.
template <backend Backend, typename T, int D = 1, typename Allocator = buffer_allocator<std::remove_const_t<T>>>
buffer<T, D, Allocator> make_buffer(const backend_input_t<Backend, buffer<T, D, Allocator>>& native,
                                    const context& owner, const event& available = {}) {
  static_assert(Backend == backend::opencl, "only OpenCL has memory objects: use a CUDA or HIP pointer as USM");
  static_assert(D == 1, "a buffer made from a memory object has one dimension");
  falx::detail::expect_backend(Backend, owner.get_backend());
  const falx::detail::native_handle memory = falx::detail::from_native(native);
  buffer<T, D, Allocator> made(range<1>(falx::detail::native_size(memory, owner) / sizeof(T)));
  falx::detail::adopt_memory(made.falx_handle(), memory, owner, available);
  return made;
}

template <backend Backend, bundle_state State>
kernel_bundle<State> make_kernel_bundle(const backend_input_t<Backend, kernel_bundle<State>>& native,
                                        const context& owner) {
  falx::detail::expect_backend(Backend, owner.get_backend());
  return kernel_bundle<State>(falx::detail::adopt_programs({falx::detail::from_native(native)}, State, owner, nullptr));
}

/// A CUDA or HIP function's module stays the caller's, and must outlive the kernel's launches.
template <backend Backend> kernel make_kernel(const backend_input_t<Backend, kernel>& native, const context& owner) {
  falx::detail::expect_backend(Backend, owner.get_backend());
  return falx::detail::adopt_kernel(falx::detail::from_native(native), owner);
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
