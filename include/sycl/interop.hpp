#pragma once

// Interoperation with a back end's own objects.

#include <sycl/detail/hide_macros.inc>

#include <sycl/backend/cuda.hpp>
#include <sycl/backend/opencl.hpp>
#include <sycl/detail/native_handle.hpp>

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
  return falx::detail::to_native<backend_return_t<Backend, SyclType>>(falx::detail::native_of(object));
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

/// The queue is in order. A CUDA stream stays the caller's, and must outlive it.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue>& native, const context& owner,
                 const async_handler& handler = {}) {
  falx::detail::expect_backend(Backend, owner.get_backend());
  return falx::detail::adopt_queue(falx::detail::from_native(native), owner, handler);
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
