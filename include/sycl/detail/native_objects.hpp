#pragma once

// libfalx's functions that turn events, buffers, kernels and bundles into native objects, and back.

#include <sycl/detail/buffer_view.hpp>
#include <sycl/detail/bundle_handle.hpp>
#include <sycl/detail/native_handle.hpp>
#include <sycl/event.hpp>

#include <vector>

namespace falx::detail {

using native_handles = std::vector<native_handle>;

template <typename Native> Native to_natives(const native_handles& handles) {
  Native natives;
  for (const native_handle each : handles) natives.push_back(detail::to_native<typename Native::value_type>(each));
  return natives;
}

template <typename Native> native_handles from_natives(const Native& natives) {
  native_handles handles;
  for (const auto each : natives) handles.push_back(detail::from_native(each));
  return handles;
}

// If the back end counts references to the native objects, each of these adds one that the caller must release.
FALX_EXPORT native_handles natives_of(const sycl::event& event);
FALX_EXPORT native_handles natives_of(const bundle_handle& bundle);
FALX_EXPORT native_handle native_of(const sycl::kernel& kernel);
FALX_EXPORT native_handle native_of(sycl::backend backend, const buffer_handle& buffer);

// These add references of their own, so the caller keeps its references.
FALX_EXPORT sycl::event adopt_events(const native_handles& events, const sycl::context& owner);
FALX_EXPORT sycl::kernel adopt_kernel(native_handle kernel, const sycl::context& owner);
/// If `devices` is null, the bundle is for those of the context's that the programs are for.
FALX_EXPORT bundle_handle adopt_programs(const native_handles& programs, sycl::bundle_state state,
                                         const sycl::context& owner, const device_list* devices);
/// Gives a new buffer its initial contents and its final destination. It is no larger than `native_size`.
FALX_EXPORT void adopt_memory(const buffer_handle& buffer, native_handle memory, const sycl::context& owner,
                              const sycl::event& available);
FALX_EXPORT std::size_t native_size(native_handle memory, const sycl::context& owner);

} // namespace falx::detail
