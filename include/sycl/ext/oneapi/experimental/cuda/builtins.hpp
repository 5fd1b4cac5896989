#pragma once

// sycl_ext_oneapi_cuda_tex_cache_read.

#include <sycl/detail/hide_macros.inc>

#define SYCL_EXT_ONEAPI_CUDA_TEX_CACHE_READ 1

namespace sycl::ext::oneapi::experimental::cuda {

/// The extension requires the right value even if the kernel writes there, so this is a plain load. The compiler sends
/// every load that it can prove safe through the read-only cache. The parentheses keep out a program's own macro `ldg`.
template <typename Value> Value(ldg)(const Value* pointer) { return *pointer; }

} // namespace sycl::ext::oneapi::experimental::cuda

#include <sycl/detail/restore_macros.inc>
