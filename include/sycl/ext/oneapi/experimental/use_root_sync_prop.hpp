#pragma once

// The property of sycl_ext_oneapi_root_group that makes all the work-groups of a launch run at once.

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

namespace sycl::ext::oneapi::experimental {

struct use_root_sync_key {
  using value_t = property_value<use_root_sync_key>;
};
inline constexpr use_root_sync_key::value_t use_root_sync{};

template <> struct is_property_key<use_root_sync_key> : std::true_type {};
template <> struct is_property_key_of<use_root_sync_key, kernel> : std::true_type {};

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
