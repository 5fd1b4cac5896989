#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true> class item;

template <int Dimensions = 1> class id : public falx::detail::index_array<id<Dimensions>, Dimensions> {
  using base = falx::detail::index_array<id, Dimensions>;

public:
  constexpr id() noexcept = default;
  template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
  constexpr id(std::size_t dim0) noexcept : base(dim0) {}
  template <int D = Dimensions, std::enable_if_t<D == 2, int> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1) noexcept : base(dim0, dim1) {}
  template <int D = Dimensions, std::enable_if_t<D == 3, int> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept : base(dim0, dim1, dim2) {}

  constexpr id(const range<Dimensions>& extent) noexcept {
    for (int d = 0; d < Dimensions; ++d) (*this)[d] = extent[d];
  }
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset>& work_item) noexcept : id(work_item.get_id()) {}

  constexpr operator falx::detail::size_if_linear<Dimensions>() const noexcept { return this->get(0); }

  // Without these overloads `index == 0` would be ambiguous, because either operand converts to the other's type.
  template <typename T, int D = Dimensions, std::enable_if_t<D == 1, falx::detail::if_index_scalar<T>> = 0>
  friend constexpr bool operator==(const id& lhs, T rhs) noexcept {
    return lhs[0] == static_cast<std::size_t>(rhs);
  }
  template <typename T, int D = Dimensions, std::enable_if_t<D == 1, falx::detail::if_index_scalar<T>> = 0>
  friend constexpr bool operator==(T lhs, const id& rhs) noexcept {
    return rhs[0] == static_cast<std::size_t>(lhs);
  }
  template <typename T, int D = Dimensions, std::enable_if_t<D == 1, falx::detail::if_index_scalar<T>> = 0>
  friend constexpr bool operator!=(const id& lhs, T rhs) noexcept {
    return !(lhs == rhs);
  }
  template <typename T, int D = Dimensions, std::enable_if_t<D == 1, falx::detail::if_index_scalar<T>> = 0>
  friend constexpr bool operator!=(T lhs, const id& rhs) noexcept {
    return !(lhs == rhs);
  }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

} // namespace sycl

namespace falx::detail {

/// Row-major: the last dimension varies fastest.
template <int Dimensions>
constexpr std::size_t linearize(const sycl::id<Dimensions>& index, const sycl::range<Dimensions>& extent) noexcept {
  std::size_t linear = index[0];
  if constexpr (Dimensions > 1) linear = linear * extent[1] + index[1];
  if constexpr (Dimensions > 2) linear = linear * extent[2] + index[2];
  return linear;
}

template <int Dimensions>
constexpr sycl::id<Dimensions> delinearize(std::size_t linear, const sycl::range<Dimensions>& extent) noexcept {
  sycl::id<Dimensions> index;
  for (int d = Dimensions - 1; d > 0; --d) {
    index[d] = linear % extent[d];
    linear /= extent[d];
  }
  index[0] = linear;
  return index;
}

} // namespace falx::detail

#include <sycl/detail/restore_macros.inc>
