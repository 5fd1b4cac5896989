#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/known_identity.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl {

/// Refers to a work-item's accumulators: to the whole array if `Dimensions` is 1, and to one element if it is 0.
template <typename T, typename BinaryOperation, int Dimensions, typename Accumulators> class reducer {
  using operation = falx::detail::operation;
  template <operation Wanted>
  using if_operation =
      std::enable_if_t<Dimensions == 0 && falx::detail::operation_v<BinaryOperation> == Wanted, reducer&>;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  explicit reducer(Accumulators& accumulators, std::size_t index = 0) noexcept
      : accumulators_(accumulators), index_(index) {}
  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

  template <int D = Dimensions> std::enable_if_t<D == 0, reducer&> combine(const T& partial) {
    accumulators_.combine(index_, partial);
    return *this;
  }

  template <int D = Dimensions>
  std::enable_if_t<D == 1, reducer<T, BinaryOperation, 0, Accumulators>> operator[](std::size_t index) {
    return reducer<T, BinaryOperation, 0, Accumulators>(accumulators_, index);
  }

  template <typename A = Accumulators> std::enable_if_t<A::monoid_type::has_identity, T> identity() const {
    return accumulators_.monoid().identity;
  }

  // These are members and not friends, so that they can be applied to the temporary that operator[] returns.
#define FALX_SHORTHAND(op, name)                                                                                       \
  template <operation Op = operation::name> if_operation<Op> operator op(const T& partial) { return combine(partial); }
  FALX_SHORTHAND(+=, plus)
  FALX_SHORTHAND(*=, multiplies)
  FALX_SHORTHAND(&=, bit_and)
  FALX_SHORTHAND(|=, bit_or)
  FALX_SHORTHAND(^=, bit_xor)
#undef FALX_SHORTHAND
  template <operation Op = operation::plus> if_operation<Op> operator++() { return combine(T(1)); }
  template <operation Op = operation::plus> if_operation<Op> operator++(int) { return combine(T(1)); }

private:
  Accumulators& accumulators_;
  std::size_t index_;
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
