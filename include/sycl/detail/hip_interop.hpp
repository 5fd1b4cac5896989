#pragma once

// The native types of the HIP back end. They are those of <hip/hip_runtime_api.h>, which a program that uses them
// includes itself.

#include <sycl/detail/native_types.hpp>

struct ihipCtx_t;
struct ihipEvent_t;
struct ihipGraph;
struct ihipModuleSymbol_t;
struct ihipModule_t;
struct ihipStream_t;

namespace falx::detail {

struct hip_types {
  using device = int;
  using context = ihipCtx_t*;
  using queue = ihipStream_t*;
  using event = ihipEvent_t*;
  using buffer = void*;
  using memory = buffer;
  using kernel = ihipModuleSymbol_t*;
  using program = ihipModule_t*;
  using graph = ihipGraph*;
};

} // namespace falx::detail

namespace sycl {

template <> class backend_traits<backend::hip> : public falx::detail::traits_of<falx::detail::hip_types> {};

} // namespace sycl
