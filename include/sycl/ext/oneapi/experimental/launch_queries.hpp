#pragma once

// What `kernel::ext_oneapi_get_info` tells of a kernel on a queue. Each answer is 0 where it cannot run there.

#include <sycl/detail/hide_macros.inc>

#include <sycl/queue.hpp>

namespace falx::detail {
/// The sizes of one work-group, of any dimensions.
struct group_shape {
  template <int D> group_shape(const sycl::range<D>& size) noexcept : items(size.size()) {}
  group_shape(std::size_t size) noexcept : items(size) {}
  std::size_t items;
};
} // namespace falx::detail

namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific {

#define FALX_LAUNCH_QUERY(name, type, ...)                                                                             \
  struct name {                                                                                                        \
    using return_type = type;                                                                                          \
    FALX_EXPORT static return_type query(const ::sycl::kernel& object, __VA_ARGS__);                                   \
  };
FALX_LAUNCH_QUERY(max_work_group_size, std::size_t, const queue& q)
// These throw `errc::invalid` for a group of no work-items.
/// How many work-groups the device holds at once. A launch may have more, which then take turns. For a kernel that
/// synchronises its root group, it is the most that a launch may have.
FALX_LAUNCH_QUERY(max_num_work_groups, std::size_t, const queue& q, falx::detail::group_shape group,
                  std::size_t local_bytes = 0)
/// The most work-groups that a launch with `use_root_sync` may have. Without a size, the answer holds for any.
struct max_num_work_group_sync {
  using return_type = std::size_t;
  FALX_EXPORT static return_type query(const ::sycl::kernel& object, const queue& q);
  FALX_EXPORT static return_type query(const ::sycl::kernel& object, const queue& q, falx::detail::group_shape group,
                                       std::size_t local_bytes = 0);
};
FALX_LAUNCH_QUERY(max_sub_group_size, std::uint32_t, const queue& q, falx::detail::group_shape group)
FALX_LAUNCH_QUERY(num_sub_groups, std::uint32_t, const queue& q, falx::detail::group_shape group)
#undef FALX_LAUNCH_QUERY

} // namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific

#include <sycl/detail/restore_macros.inc>
