#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/lane_operators.hpp>

namespace sycl {

template <typename DataT, std::size_t NumElements>
class marray : public falx::detail::lanewise::operators<marray<DataT, NumElements>> {
  static_assert(NumElements > 0, "an marray has at least one element");

public:
  using falx_lanes = falx::detail::marray_lanes<DataT, NumElements>;
  using value_type = DataT;
  using reference = DataT&;
  using const_reference = const DataT&;
  using iterator = DataT*;
  using const_iterator = const DataT*;

  constexpr marray() = default;
  explicit constexpr marray(const DataT& value) { *this = value; }

  /// Concatenates scalars and smaller arrays.
  template <typename... Parts,
            std::enable_if_t<(falx::detail::lanes_filled<falx_lanes, Parts>() + ... + 0) == NumElements, int> = 0>
  constexpr marray(const Parts&... parts) {
    DataT* out = data_;
    ((out = falx::detail::append_lanes(out, parts)), ...);
  }

  constexpr marray& operator=(const DataT& value) {
    falx::detail::each_lane<NumElements>([&](std::size_t i) { data_[i] = value; });
    return *this;
  }
  /// Resolves `one = 2` for an marray of one element, where the 2 could convert either to an element or to an marray.
  template <typename T, std::enable_if_t<NumElements == 1 && std::is_convertible_v<const T&, DataT>, int> = 0>
  constexpr marray& operator=(const T& value) {
    data_[0] = static_cast<DataT>(value);
    return *this;
  }

  constexpr operator falx::detail::sole_lane_t<DataT, NumElements>() const { return data_[0]; }

  static constexpr std::size_t size() noexcept { return NumElements; }

  constexpr reference operator[](std::size_t index) { return data_[index]; }
  constexpr const_reference operator[](std::size_t index) const { return data_[index]; }

  constexpr iterator begin() { return data_; }
  constexpr const_iterator begin() const { return data_; }
  constexpr iterator end() { return data_ + NumElements; }
  constexpr const_iterator end() const { return data_ + NumElements; }

private:
  DataT data_[NumElements]{};
};

template <typename T, typename... U, typename = std::enable_if_t<(std::is_same_v<T, U> && ...)>>
marray(T, U...) -> marray<T, sizeof...(U) + 1>;

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
