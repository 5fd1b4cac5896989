#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/index_space.hpp>
#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset> class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;
  /// `index` includes the offset.
  constexpr item(falx::detail::from_kernel, const id<Dimensions>& index, const range<Dimensions>& extent,
                 const id<Dimensions>& offset = {}) noexcept
      : index_(index), extent_(extent), offset_(offset) {}

  constexpr id<Dimensions> get_id() const noexcept { return index_; }
  constexpr std::size_t get_id(int dimension) const noexcept { return index_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return index_[dimension]; }
  constexpr range<Dimensions> get_range() const noexcept { return extent_; }
  constexpr std::size_t get_range(int dimension) const noexcept { return extent_[dimension]; }
  constexpr std::size_t get_linear_id() const noexcept { return falx::detail::linearize(index_ - offset_, extent_); }

  template <bool Has = WithOffset, std::enable_if_t<Has, int> = 0>
  constexpr id<Dimensions> get_offset() const noexcept {
    return offset_;
  }
  template <bool Has, std::enable_if_t<Has && !WithOffset, int> = 0>
  constexpr operator item<Dimensions, Has>() const noexcept {
    return {falx::detail::from_kernel{}, index_, extent_};
  }
  constexpr operator falx::detail::size_if_linear<Dimensions>() const noexcept { return index_[0]; }

  friend constexpr bool operator==(const item& lhs, const item& rhs) noexcept {
    return lhs.index_ == rhs.index_ && lhs.extent_ == rhs.extent_ && lhs.offset_ == rhs.offset_;
  }
  friend constexpr bool operator!=(const item& lhs, const item& rhs) noexcept { return !(lhs == rhs); }

private:
  id<Dimensions> index_;
  range<Dimensions> extent_;
  id<Dimensions> offset_;
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
