#pragma once

// The running work-item, for code that was not passed it. These know nothing of a launch's deprecated offset.

#include <sycl/detail/hide_macros.inc>

#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::ext::oneapi {

namespace this_work_item {

template <int Dimensions> nd_item<Dimensions> get_nd_item() noexcept {
  return nd_item<Dimensions>{falx::detail::from_kernel{}};
}
template <int Dimensions> group<Dimensions> get_work_group() noexcept {
  return this_work_item::get_nd_item<Dimensions>().get_group();
}
inline sycl::sub_group get_sub_group() noexcept { return sycl::sub_group{falx::detail::from_kernel{}}; }

} // namespace this_work_item

namespace experimental {

template <int Dimensions> nd_item<Dimensions> this_nd_item() noexcept {
  return oneapi::this_work_item::get_nd_item<Dimensions>();
}
template <int Dimensions> group<Dimensions> this_group() noexcept {
  return oneapi::this_work_item::get_work_group<Dimensions>();
}
inline sycl::sub_group this_sub_group() noexcept { return oneapi::this_work_item::get_sub_group(); }
template <int Dimensions> id<Dimensions> this_id() noexcept { return falx::detail::global_id<Dimensions>(); }
template <int Dimensions> item<Dimensions> this_item() noexcept {
  return {falx::detail::from_kernel{}, experimental::this_id<Dimensions>(), falx::detail::global_size<Dimensions>()};
}

} // namespace experimental

} // namespace sycl::ext::oneapi

#include <sycl/detail/restore_macros.inc>
