#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/group.hpp>
#include <sycl/nd_range.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::ext::oneapi::experimental {
template <int Dimensions> class root_group;
} // namespace sycl::ext::oneapi::experimental

namespace sycl {

template <int Dimensions = 1> class nd_item : public falx::detail::work_group_operations<Dimensions> {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;
  explicit nd_item(falx::detail::from_kernel, const id<Dimensions>& offset = {}) noexcept : offset_(offset) {}

  id<Dimensions> get_global_id() const noexcept { return falx::detail::global_id<Dimensions>() + offset_; }
  std::size_t get_global_id(int dimension) const noexcept { return get_global_id()[dimension]; }
  std::size_t get_global_linear_id() const noexcept {
    return falx::detail::linearize(falx::detail::global_id<Dimensions>(), get_global_range());
  }

  id<Dimensions> get_local_id() const noexcept { return falx::detail::local_id<Dimensions>(); }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[dimension]; }
  std::size_t get_local_linear_id() const noexcept {
    return falx::detail::linearize(get_local_id(), get_local_range());
  }

  group<Dimensions> get_group() const noexcept { return {falx::detail::from_kernel{}, get_local_range()}; }
  sub_group get_sub_group() const noexcept { return sub_group{falx::detail::from_kernel{}}; }
  ext::oneapi::experimental::root_group<Dimensions> ext_oneapi_get_root_group() const noexcept {
    return ext::oneapi::experimental::root_group<Dimensions>{falx::detail::from_kernel{}};
  }
  std::size_t get_group(int dimension) const noexcept { return falx::detail::group_id<Dimensions>()[dimension]; }
  std::size_t get_group_linear_id() const noexcept { return get_group().get_group_linear_id(); }

  range<Dimensions> get_group_range() const noexcept { return falx::detail::group_count<Dimensions>(); }
  std::size_t get_group_range(int dimension) const noexcept { return get_group_range()[dimension]; }
  range<Dimensions> get_global_range() const noexcept { return falx::detail::global_size<Dimensions>(); }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }
  range<Dimensions> get_local_range() const noexcept { return falx::detail::local_size<Dimensions>(); }
  std::size_t get_local_range(int dimension) const noexcept { return get_local_range()[dimension]; }

  id<Dimensions> get_offset() const noexcept { return offset_; }
  nd_range<Dimensions> get_nd_range() const noexcept { return {get_global_range(), get_local_range(), offset_}; }

  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept { __falx_barrier(); }

  friend bool operator==(const nd_item& lhs, const nd_item& rhs) noexcept { return lhs.offset_ == rhs.offset_; }
  friend bool operator!=(const nd_item& lhs, const nd_item& rhs) noexcept { return !(lhs == rhs); }

private:
  id<Dimensions> offset_;
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
