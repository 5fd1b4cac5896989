#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/index_space.hpp>

namespace sycl {

/// The work-items of a group perform an asynchronous copy immediately, so waiting for it only needs a barrier.
class device_event {
public:
  explicit device_event(falx::detail::from_kernel) noexcept {}

  void wait() noexcept { __falx_barrier(); }
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
