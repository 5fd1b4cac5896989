#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/export.hpp>

#include <iosfwd>

namespace sycl {

/// `level_zero` is a known name that has no devices.
enum class backend : int {
  cuda,
  host,
  opencl,
  level_zero,
  hip,
  ext_oneapi_cuda = cuda,
  ext_oneapi_native_cpu = host,
  ext_oneapi_level_zero = level_zero,
  ext_oneapi_hip = hip
};

/// Writes the name that device ids use: "cuda", "hip", "host" or "opencl".
FALX_EXPORT std::ostream& operator<<(std::ostream& out, backend which);

/// Specialised by each back end's interoperation header.
template <backend Backend> class backend_traits;

template <backend Backend, typename SyclType>
using backend_input_t = typename backend_traits<Backend>::template input_type<SyclType>;
template <backend Backend, typename SyclType>
using backend_return_t = typename backend_traits<Backend>::template return_type<SyclType>;

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
