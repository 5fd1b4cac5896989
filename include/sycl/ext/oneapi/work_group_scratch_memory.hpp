#pragma once

// sycl_ext_oneapi_work_group_scratch_memory: local memory whose size the launch gives, like CUDA's `extern __shared__`.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/builtins.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

#include <cstddef>

namespace sycl::ext::oneapi::experimental {

struct work_group_scratch_size {
  constexpr work_group_scratch_size(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
using work_group_scratch_size_key = work_group_scratch_size;

template <> struct is_property_key<work_group_scratch_size_key> : std::true_type {};
template <> struct is_property_key_of<work_group_scratch_size_key, kernel> : std::true_type {};

/// The memory is aligned to 128 bytes.
inline void* get_work_group_scratch_memory() noexcept {
  // The mask changes nothing, but shows the alignment to the compiler.
  return static_cast<char*>(__falx_local_memory()) + (__falx_group_scratch_offset() & ~127U);
}

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
