#pragma once

#include <sycl/detail/index_space.hpp>

namespace sycl {

/// A work-group's copy is made at once by its work-items, so waiting for it is a barrier.
class device_event {
public:
  explicit device_event(falx::detail::from_kernel) noexcept {}

  void wait() noexcept { __falx_barrier(); }
};

} // namespace sycl
