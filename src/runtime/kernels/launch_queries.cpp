#include "errors/fail.hpp"
#include "runtime/kernels/group_sizes.hpp"
#include "runtime/kernels/loading.hpp"

#include <sycl/ext/oneapi/experimental/launch_queries.hpp>

namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific {
namespace {

using falx::backends::loaded_kernel;
using falx::detail::group_shape;
using falx::detail::record_of;

/// Returns null if the kernel cannot run on the queue's device with groups of that size.
loaded_kernel* runnable(const sycl::kernel& object, const queue& q, group_shape group) {
  if (group.items == 0) falx::fail(errc::invalid, "ext_oneapi_get_info: the work-group size has no work-items");
  auto& record = record_of(object);
  auto& where = falx::detail::impl_of(q.get_device());
  if (!obstacle(record, where).empty()) return nullptr;
  loaded_kernel* loaded = prepare(record, where).loaded.get();
  return group.items <= loaded->max_group_size ? loaded : nullptr;
}

std::size_t most_groups(const sycl::kernel& object, const queue& q, group_shape group, std::size_t local_bytes,
                        bool cooperates) {
  loaded_kernel* loaded = runnable(object, q, group);
  auto& where = falx::detail::impl_of(q.get_device());
  const std::size_t limit = where.description.limits.local_memory_bytes;
  if (loaded == nullptr || local_bytes > limit || loaded->static_local_bytes > limit - local_bytes) return 0;
  return cooperates ? cooperating_groups(where, *loaded, group.items, local_bytes)
                    : resident_groups(where, *loaded, group.items, local_bytes);
}

} // namespace

std::size_t max_work_group_size::query(const sycl::kernel& object, const queue& q) {
  const loaded_kernel* loaded = runnable(object, q, 1);
  return loaded != nullptr ? loaded->max_group_size : 0;
}

std::size_t max_num_work_groups::query(const sycl::kernel& object, const queue& q, group_shape group,
                                       std::size_t local_bytes) {
  const bool cooperates = record_of(object).offset_of(falx::image::runtime_value::root_barrier).has_value();
  return most_groups(object, q, group, local_bytes, cooperates);
}

std::size_t max_num_work_group_sync::query(const sycl::kernel& object, const queue& q) {
  return query(object, q, std::max<std::size_t>(max_work_group_size::query(object, q), 1));
}

std::size_t max_num_work_group_sync::query(const sycl::kernel& object, const queue& q, group_shape group,
                                           std::size_t local_bytes) {
  return record_of(object).native ? 0 : most_groups(object, q, group, local_bytes, true);
}

std::uint32_t max_sub_group_size::query(const sycl::kernel& object, const queue& q, group_shape group) {
  const loaded_kernel* loaded = runnable(object, q, group);
  return loaded != nullptr ? std::max(loaded->sub_group_size, 1U) : 0;
}

std::uint32_t num_sub_groups::query(const sycl::kernel& object, const queue& q, group_shape group) {
  const std::uint32_t width = max_sub_group_size::query(object, q, group);
  return width != 0 ? static_cast<std::uint32_t>((group.items + width - 1) / width) : 0;
}

} // namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific
