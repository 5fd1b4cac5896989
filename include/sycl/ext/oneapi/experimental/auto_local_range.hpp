#pragma once

// sycl_ext_oneapi_auto_local_range: an nd_range whose work-group size the runtime chooses.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/command_group.hpp>
#include <sycl/range.hpp>

namespace sycl::ext::oneapi::experimental {

template <int Dimensions> range<Dimensions> auto_range() noexcept {
  range<Dimensions> result;
  for (int dimension = 0; dimension < Dimensions; ++dimension) result[dimension] = falx::detail::automatic_size;
  return result;
}

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
