#pragma once

// sycl_ext_oneapi_profiling_tag: times on a queue that was not made for profiling.

#include <sycl/detail/hide_macros.inc>

#include <sycl/queue.hpp>

namespace sycl::ext::oneapi::experimental {

/// Submits a barrier. All three times of its event are the time at which the device reached it.
FALX_EXPORT event submit_profiling_tag(const queue& q);

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
