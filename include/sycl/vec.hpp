#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/swizzle.hpp>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

/// A vec is an aligned array that is computed lane by lane, because devices vectorise across work-items and not within
/// one. The alignment lets a copy be one wide load or store.
template <typename DataT, int NumElements>
class vec : public falx::detail::vec_members<vec<DataT, NumElements>, DataT, const DataT, NumElements> {
  static_assert(falx::detail::is_vec_size(NumElements), "a vec has 1, 2, 3, 4, 8 or 16 elements");

  using members = falx::detail::vec_members<vec, DataT, const DataT, NumElements>;
  using shape = falx::detail::vec_lanes<DataT, NumElements>;

public:
  vec() = default;

  template <int N = NumElements, std::enable_if_t<(N > 1), int> = 0>
  explicit constexpr vec(const DataT& value) : data_{} {
    *this = value;
  }
  template <int N = NumElements, std::enable_if_t<N == 1, int> = 0> constexpr vec(const DataT& value) : data_{value} {}

  /// Converts here, so that `vec<float, 1>{an_int}` is not a narrowing error. Code migrated from CUDA is full of these.
  template <typename T, std::enable_if_t<NumElements == 1 && std::is_arithmetic_v<DataT> &&
                                             !falx::detail::has_lanes_v<T> && std::is_convertible_v<const T&, DataT>,
                                         int> = 0>
  constexpr vec(const T& value) : data_{static_cast<DataT>(value)} {}

  template <typename Lane, std::enable_if_t<std::is_same_v<const Lane, const DataT>, int> = 0>
  constexpr vec(const falx::detail::swizzle_view<Lane, NumElements>& view) : data_{} {
    falx::detail::append_lanes(data_, view);
  }

  /// Concatenates scalars, smaller vecs and swizzles.
  template <typename First, typename... Parts,
            std::enable_if_t<sizeof...(Parts) != 0 && (falx::detail::lanes_filled<shape, First>() + ... +
                                                       falx::detail::lanes_filled<shape, Parts>()) == NumElements,
                             int> = 0>
  constexpr vec(const First& first, const Parts&... parts) : data_{} {
    DataT* out = falx::detail::append_lanes(data_, first);
    ((out = falx::detail::append_lanes(out, parts)), ...);
  }

  template <typename T, std::enable_if_t<std::is_convertible_v<const T&, DataT>, int> = 0>
  constexpr vec& operator=(const T& value) {
    const auto element = static_cast<DataT>(value);
    falx::detail::each_lane<NumElements>([&](std::size_t i) { data_[i] = element; });
    return *this;
  }

  constexpr DataT& operator[](int index) { return data_[index]; }
  constexpr const DataT& operator[](int index) const { return data_[index]; }

private:
  friend members;

  template <int M> constexpr falx::detail::swizzle_view<DataT, M> pick(falx::detail::lane_picks picks) {
    return {data_, picks};
  }
  template <int M> constexpr falx::detail::swizzle_view<const DataT, M> pick(falx::detail::lane_picks picks) const {
    return {data_, picks};
  }

  static constexpr std::size_t stored = NumElements == 3 ? 4 : NumElements;
  alignas(sizeof(DataT) * stored < 64 ? sizeof(DataT) * stored : 64) DataT data_[stored];
};

template <typename T, typename... U, typename = std::enable_if_t<(std::is_same_v<T, U> && ...)>>
vec(T, U...) -> vec<T, sizeof...(U) + 1>;
template <typename Lane, int N> vec(falx::detail::swizzle_view<Lane, N>) -> vec<std::remove_const_t<Lane>, N>;
template <typename T, int N> vec(vec<T, N>) -> vec<T, N>;

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
