#include "runtime/handler/recording.hpp"

#include <sycl/ext/oneapi/experimental/profiling_tag.hpp>

sycl::event sycl::ext::oneapi::experimental::submit_profiling_tag(const queue& q) {
  if (!falx::detail::impl_of(q).device.device.has(aspect::ext_oneapi_queue_profiling_tag))
    falx::detail::raise(errc::invalid, "the queue's device has no aspect::ext_oneapi_queue_profiling_tag");
  return queue(q).submit([](handler& group) {
    group.ext_oneapi_barrier();
    falx::detail::recording_of(group).group.action = falx::detail::time_stamp{};
  });
}
