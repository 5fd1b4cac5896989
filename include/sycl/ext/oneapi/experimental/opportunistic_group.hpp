#pragma once

// From sycl_ext_oneapi_non_uniform_groups: the work-items that reach a call together, in any control flow.

#include <sycl/detail/hide_macros.inc>

#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>

#include <cstdint>

namespace sycl::ext::oneapi::experimental {

/// The extension lets an implementation choose which work-items count as together. Here each is a group of its own,
/// which is right on every device and in any branch, and makes each group function a plain computation.
class opportunistic_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }
  linear_id_type get_group_linear_id() const noexcept { return 0; }
  linear_id_type get_local_linear_id() const noexcept { return 0; }
  linear_id_type get_group_linear_range() const noexcept { return 1; }
  linear_id_type get_local_linear_range() const noexcept { return 1; }
  bool leader() const noexcept { return true; }
};

namespace this_kernel {
inline opportunistic_group get_opportunistic_group() noexcept { return {}; }
} // namespace this_kernel

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
