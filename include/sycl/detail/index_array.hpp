#pragma once

// The common base of range and id: one to three sizes, and their element-wise operators.

#include <sycl/detail/adl.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail::adl_barrier {

template <typename T>
using if_index_scalar =
    std::enable_if_t<std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>), int>;

/// A placeholder result type that disables a conversion function in classes that should not have it. A constrained
/// conversion template would not work, because built-in operators such as `pointer[id]` do not consider templates.
struct no_conversion;
template <int Dimensions> using size_if_linear = std::conditional_t<Dimensions == 1, std::size_t, no_conversion&>;

#define FALX_INDEX_BINARY(op)                                                                                          \
  friend constexpr Self operator op(const Self& lhs, const Self& rhs) noexcept {                                       \
    Self result;                                                                                                       \
    for (int d = 0; d < Dimensions; ++d) result[d] = lhs[d] op rhs[d];                                                 \
    return result;                                                                                                     \
  }                                                                                                                    \
  template <typename T, if_index_scalar<T> = 0> friend constexpr Self operator op(const Self& lhs, T rhs) noexcept {   \
    return lhs op filled(rhs);                                                                                         \
  }                                                                                                                    \
  template <typename T, if_index_scalar<T> = 0> friend constexpr Self operator op(T lhs, const Self& rhs) noexcept {   \
    return filled(lhs) op rhs;                                                                                         \
  }

#define FALX_INDEX_ARITHMETIC(op)                                                                                      \
  FALX_INDEX_BINARY(op)                                                                                                \
  friend constexpr Self& operator op## = (Self & lhs, const Self& rhs) noexcept { return lhs = lhs op rhs; }           \
  template <typename T, if_index_scalar<T> = 0> friend constexpr Self& operator op## = (Self & lhs, T rhs) noexcept {  \
    return lhs = lhs op rhs;                                                                                           \
  }

template <typename Self, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "an index space has 1, 2 or 3 dimensions");

public:
  static constexpr int dimensions = Dimensions;

  constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t& operator[](int dimension) noexcept { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }

  friend constexpr bool operator==(const Self& lhs, const Self& rhs) noexcept {
    bool equal = true;
    for (int d = 0; d < Dimensions; ++d) equal &= lhs[d] == rhs[d];
    return equal;
  }
  friend constexpr bool operator!=(const Self& lhs, const Self& rhs) noexcept { return !(lhs == rhs); }

  FALX_INDEX_ARITHMETIC(+)
  FALX_INDEX_ARITHMETIC(-)
  FALX_INDEX_ARITHMETIC(*)
  FALX_INDEX_ARITHMETIC(/)
  FALX_INDEX_ARITHMETIC(%)
  FALX_INDEX_ARITHMETIC(<<)
  FALX_INDEX_ARITHMETIC(>>)
  FALX_INDEX_ARITHMETIC(&)
  FALX_INDEX_ARITHMETIC(|)
  FALX_INDEX_ARITHMETIC(^)
  FALX_INDEX_BINARY(&&)
  FALX_INDEX_BINARY(||)
  FALX_INDEX_BINARY(<)
  FALX_INDEX_BINARY(>)
  FALX_INDEX_BINARY(<=)
  FALX_INDEX_BINARY(>=)

  friend constexpr Self operator+(const Self& operand) noexcept { return operand; }
  friend constexpr Self operator-(const Self& operand) noexcept { return 0 - operand; }
  friend constexpr Self& operator++(Self& operand) noexcept { return operand += 1; }
  friend constexpr Self& operator--(Self& operand) noexcept { return operand -= 1; }
  friend constexpr Self operator++(Self& operand, int) noexcept { return (operand += 1) - 1; }
  friend constexpr Self operator--(Self& operand, int) noexcept { return (operand -= 1) + 1; }

protected:
  constexpr index_array() noexcept = default;
  template <typename... Sizes>
  constexpr explicit index_array(std::size_t first, Sizes... rest) noexcept : values_{first, rest...} {}

private:
  template <typename T> static constexpr Self filled(T value) noexcept {
    Self result;
    for (int d = 0; d < Dimensions; ++d) result[d] = static_cast<std::size_t>(value);
    return result;
  }

  std::size_t values_[Dimensions]{};
};

#undef FALX_INDEX_ARITHMETIC
#undef FALX_INDEX_BINARY

} // namespace falx::detail::adl_barrier
