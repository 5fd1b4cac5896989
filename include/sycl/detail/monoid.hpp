#pragma once

// Pairs an associative operation with an identity. If the operation has no known identity, an empty optional value
// serves as one.

#include <sycl/detail/adl.hpp>
#include <sycl/known_identity.hpp>

#include <type_traits>

namespace falx::detail {

/// Whether operands may be reordered. Only the standard operations on numbers are known to allow it.
template <typename Op, typename T>
inline constexpr bool commutes_v = identity_holder<Op, std::remove_cv_t<T>>::known::value;

} // namespace falx::detail

namespace falx::detail::adl_barrier {

/// A minimal std::optional. It is quick to compile, and is trivially copyable if `T` is.
template <typename T, bool = std::is_default_constructible_v<T>> struct maybe {
  maybe() : value(), present(false) {}
  maybe(const T& initial) : value(initial), present(true) {}

  T value;
  bool present;
};

template <typename T> struct maybe<T, false> {
  maybe() noexcept : none(), present(false) {}
  maybe(const T& initial) noexcept : value(initial), present(true) {}

  union {
    char none;
    T value;
  };
  bool present;
};

template <typename T, typename Op, bool HasIdentity = sycl::has_known_identity_v<Op, T>> struct monoid {
  using value_type = T;
  using operation_type = Op;
  /// The type of a partial result. A `T` converts to it.
  using partial = std::conditional_t<HasIdentity, T, maybe<T>>;
  static constexpr bool has_identity = HasIdentity;

  partial operator()(const partial& left, const partial& right) const {
    if constexpr (HasIdentity) {
      return static_cast<T>(op(left, right));
    } else {
      if (!left.present) return right;
      if (!right.present) return left;
      return static_cast<T>(op(left.value, right.value));
    }
  }

  /// Returns the value of a partial result, which must not be empty.
  static const T& value_of(const partial& sum) noexcept {
    if constexpr (HasIdentity) {
      return sum;
    } else {
      return sum.value;
    }
  }

  Op op;
  partial identity;
};

} // namespace falx::detail::adl_barrier

namespace falx::detail {

template <typename T, typename Op> monoid<T, Op> make_monoid(const Op& op) {
  if constexpr (sycl::has_known_identity_v<Op, T>) {
    return {op, sycl::known_identity_v<Op, T>};
  } else {
    return {op, {}};
  }
}

template <typename T, typename Op, bool HasIdentity>
inline constexpr operation operation_v<monoid<T, Op, HasIdentity>> = HasIdentity ? operation_v<Op> : operation::other;

} // namespace falx::detail
