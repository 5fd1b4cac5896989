#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/access.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/memory_model.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl {
class half;
} // namespace sycl

namespace falx::detail {

constexpr sycl::memory_order read_part(sycl::memory_order order) noexcept {
  if (order == sycl::memory_order::acq_rel) return sycl::memory_order::acquire;
  return order == sycl::memory_order::release ? sycl::memory_order::relaxed : order;
}

constexpr sycl::memory_order write_part(sycl::memory_order order) noexcept {
  if (order == sycl::memory_order::acq_rel) return sycl::memory_order::release;
  return order == sycl::memory_order::acquire ? sycl::memory_order::relaxed : order;
}

template <std::size_t Bytes>
using unsigned_of_size = std::conditional_t<
    Bytes == 8, std::uint64_t,
    std::conditional_t<Bytes == 4, std::uint32_t, std::conditional_t<Bytes == 2, std::uint16_t, std::uint8_t>>>;

} // namespace falx::detail

namespace sycl {

inline void atomic_fence(memory_order order, memory_scope scope) noexcept { __falx_fence(order, scope); }

template <memory_order ReadModifyWriteOrder> struct memory_order_traits {
  static constexpr memory_order read_order = falx::detail::read_part(ReadModifyWriteOrder);
  static constexpr memory_order write_order = falx::detail::write_part(ReadModifyWriteOrder);
};

/// One template covers integers, floating-point numbers and pointers. Operations that suit only some of them check the
/// type.
template <typename T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static constexpr bool is_half = std::is_same_v<T, half>;
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T> || is_half) && sizeof(T) <= 8,
                "atomic_ref takes an integer, a floating-point number or a pointer, of at most 8 bytes");
  static_assert(AddressSpace != access::address_space::constant_space &&
                    AddressSpace != access::address_space::private_space,
                "atomic_ref refers to global, local or generic memory");

  using bits = falx::detail::unsigned_of_size<sizeof(T)>;
  /// The type that is passed to the compiler's atomic arithmetic built-ins.
  using number = std::conditional_t<std::is_pointer_v<T>, bits, std::conditional_t<is_half, _Float16, T>>;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = memory_order_traits<DefaultOrder>::read_order;
  static constexpr memory_order default_write_order = memory_order_traits<DefaultOrder>::write_order;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T& object) noexcept : object_(__builtin_addressof(object)) {}
  atomic_ref(const atomic_ref&) noexcept = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  bool is_lock_free() const noexcept { return true; }

  void store(T operand, memory_order order = default_write_order, memory_scope scope = default_scope) const noexcept {
    __atomic_store_n(at<bits>(scope), as<bits>(operand), static_cast<int>(falx::detail::write_part(order)));
  }
  T operator=(T desired) const noexcept { return store(desired), desired; }

  T load(memory_order order = default_read_order, memory_scope scope = default_scope) const noexcept {
    return as<T>(__atomic_load_n(at<bits>(scope), static_cast<int>(falx::detail::read_part(order))));
  }
  operator T() const noexcept { return load(); }

  T exchange(T operand, memory_order order = DefaultOrder, memory_scope scope = default_scope) const noexcept {
    return as<T>(__atomic_exchange_n(at<bits>(scope), as<bits>(operand), static_cast<int>(order)));
  }

  bool compare_exchange_strong(T& expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope = default_scope) const noexcept {
    bits seen = as<bits>(expected);
    const bool exchanged =
        __atomic_compare_exchange_n(at<bits>(scope), &seen, as<bits>(desired), false, static_cast<int>(success),
                                    static_cast<int>(falx::detail::read_part(failure)));
    if (!exchanged) expected = as<T>(seen);
    return exchanged;
  }
  bool compare_exchange_strong(T& expected, T desired, memory_order order = DefaultOrder,
                               memory_scope scope = default_scope) const noexcept {
    return compare_exchange_strong(expected, desired, order, order, scope);
  }
  bool compare_exchange_weak(T& expected, T desired, memory_order success, memory_order failure,
                             memory_scope scope = default_scope) const noexcept {
    return compare_exchange_strong(expected, desired, success, failure, scope);
  }
  bool compare_exchange_weak(T& expected, T desired, memory_order order = DefaultOrder,
                             memory_scope scope = default_scope) const noexcept {
    return compare_exchange_strong(expected, desired, order, order, scope);
  }

#define FALX_FETCH(name, available, types)                                                                             \
  T fetch_##name(difference_type operand, memory_order order = DefaultOrder, memory_scope scope = default_scope)       \
      const noexcept {                                                                                                 \
    static_assert(available, "fetch_" #name " is only for " types);                                                    \
    return as<T>(__atomic_fetch_##name(at<number>(scope), as_operand(operand), static_cast<int>(order)));              \
  }
#define FALX_FETCH_AND_ASSIGN(name, op, available, types)                                                              \
  FALX_FETCH(name, available, types)                                                                                   \
  T operator op## = (difference_type operand) const noexcept {                                                         \
    return as<T>(static_cast<number>(wrapping(as<number>(fetch_##name(operand))) op wrapping(as_operand(operand))));   \
  }
  FALX_FETCH_AND_ASSIGN(add, +, true, "")
  FALX_FETCH_AND_ASSIGN(sub, -, true, "")
  FALX_FETCH_AND_ASSIGN(and, &, std::is_integral_v<T>, "integers")
  FALX_FETCH_AND_ASSIGN(or, |, std::is_integral_v<T>, "integers")
  FALX_FETCH_AND_ASSIGN(xor, ^, std::is_integral_v<T>, "integers")
  FALX_FETCH(min, !std::is_pointer_v<T>, "numbers")
  FALX_FETCH(max, !std::is_pointer_v<T>, "numbers")
#undef FALX_FETCH_AND_ASSIGN
#undef FALX_FETCH

  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }
  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }

private:
  template <typename To, typename From> static To as(From from) noexcept { return __builtin_bit_cast(To, from); }

  static number as_operand(difference_type operand) noexcept {
    if constexpr (std::is_pointer_v<T>) {
      return static_cast<number>(operand) * sizeof(std::remove_pointer_t<T>);
    } else {
      return as<number>(operand);
    }
  }

  /// Converts an integer to its unsigned type, because atomic arithmetic on signed integers wraps around.
  static auto wrapping(number x) noexcept {
    return static_cast<std::conditional_t<std::is_integral_v<number>, bits, number>>(x);
  }

  /// Returns the address, marked with the scope. Local memory is visible only to its work-group, so a wider scope is
  /// narrowed to that, which is cheaper.
  template <typename U> __attribute__((always_inline)) U* at(memory_scope scope) const noexcept {
    if (AddressSpace == access::address_space::local_space && scope > memory_scope::work_group)
      scope = memory_scope::work_group;
    return static_cast<U*>(__falx_scoped(const_cast<std::remove_cv_t<T>*>(object_), scope));
  }

  T* object_;
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
