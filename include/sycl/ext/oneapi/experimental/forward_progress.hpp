#pragma once

// sycl_ext_oneapi_forward_progress: what a kernel needs if its work-items wait for each other, and what a device gives.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/adl.hpp>
#include <sycl/detail/export.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

#include <vector>

namespace sycl {
class device;
} // namespace sycl

namespace sycl::ext::oneapi::experimental {

/// From the strongest to the weakest.
enum class forward_progress_guarantee { concurrent, parallel, weakly_parallel };
enum class execution_scope { work_item, sub_group, work_group, root_group };

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

using sycl::ext::oneapi::experimental::execution_scope;
using sycl::ext::oneapi::experimental::forward_progress_guarantee;

/// The guarantees that the device can give to the threads of one scope, among those of a broader scope.
FALX_EXPORT std::vector<forward_progress_guarantee> progress_guarantees(const sycl::device& device,
                                                                        execution_scope scope, execution_scope among);

namespace adl_barrier {

template <execution_scope Scope, execution_scope Among> struct progress_descriptor {
  static_assert(Among > Scope, "the coordination scope must be broader than the threads that are asked about");
  using return_type = std::vector<forward_progress_guarantee>;
  static return_type query(const sycl::device& device) { return detail::progress_guarantees(device, Scope, Among); }
};

template <execution_scope Scope, forward_progress_guarantee Guarantee, execution_scope Among> struct progress_request {
  static_assert(Among > Scope, "the coordination scope must be broader than the threads that need the guarantee");
  static constexpr forward_progress_guarantee guarantee = Guarantee;
  static constexpr execution_scope coordination_scope = Among;
};

} // namespace adl_barrier
} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

#define FALX_PROGRESS(scope)                                                                                           \
  struct scope##_progress_key {                                                                                        \
    template <forward_progress_guarantee Guarantee, execution_scope Among>                                             \
    using value_t =                                                                                                    \
        property_value<scope##_progress_key, std::integral_constant<forward_progress_guarantee, Guarantee>,            \
                       std::integral_constant<execution_scope, Among>>;                                                \
  };                                                                                                                   \
  template <typename Guarantee, typename Among>                                                                        \
  struct property_value<scope##_progress_key, Guarantee, Among>                                                        \
      : falx::detail::progress_request<execution_scope::scope, Guarantee::value, Among::value> {                       \
    using key_t = scope##_progress_key;                                                                                \
  };                                                                                                                   \
  template <forward_progress_guarantee Guarantee, execution_scope Among>                                               \
  inline constexpr scope##_progress_key::value_t<Guarantee, Among> scope##_progress{};                                 \
  template <> struct is_property_key<scope##_progress_key> : std::true_type {};                                        \
  template <> struct is_property_key_of<scope##_progress_key, kernel> : std::true_type {};                             \
  namespace info::device {                                                                                             \
  template <execution_scope Among>                                                                                     \
  struct scope##_progress_capabilities : falx::detail::progress_descriptor<execution_scope::scope, Among> {};          \
  }
FALX_PROGRESS(work_group)
FALX_PROGRESS(sub_group)
FALX_PROGRESS(work_item)
#undef FALX_PROGRESS

} // namespace sycl::ext::oneapi::experimental

// The specification puts the queries here, but the rest of the extension in `experimental`. Both spellings work.
namespace sycl::ext::oneapi::info::device {

using experimental::info::device::sub_group_progress_capabilities;
using experimental::info::device::work_group_progress_capabilities;
using experimental::info::device::work_item_progress_capabilities;

} // namespace sycl::ext::oneapi::info::device

#include <sycl/detail/restore_macros.inc>
