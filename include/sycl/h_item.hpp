#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/item.hpp>

namespace sycl {

template <int Dimensions = 1> class h_item {
  using item_type = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;
  h_item(falx::detail::from_kernel, const item_type& global, const item_type& logical,
         const item_type& physical) noexcept
      : global_(global), logical_(logical), physical_(physical) {}

#define FALX_H_ITEM_VIEW(name, member)                                                                                 \
  item_type get_##name() const noexcept { return member; }                                                             \
  range<Dimensions> get_##name##_range() const noexcept { return member.get_range(); }                                 \
  std::size_t get_##name##_range(int dimension) const noexcept { return member.get_range(dimension); }                 \
  id<Dimensions> get_##name##_id() const noexcept { return member.get_id(); }                                          \
  std::size_t get_##name##_id(int dimension) const noexcept { return member.get_id(dimension); }
  FALX_H_ITEM_VIEW(global, global_)
  FALX_H_ITEM_VIEW(local, logical_)
  FALX_H_ITEM_VIEW(logical_local, logical_)
  FALX_H_ITEM_VIEW(physical_local, physical_)
#undef FALX_H_ITEM_VIEW

  friend bool operator==(const h_item& lhs, const h_item& rhs) noexcept {
    return lhs.global_ == rhs.global_ && lhs.logical_ == rhs.logical_ && lhs.physical_ == rhs.physical_;
  }
  friend bool operator!=(const h_item& lhs, const h_item& rhs) noexcept { return !(lhs == rhs); }

private:
  item_type global_;
  item_type logical_;
  item_type physical_;
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
