#pragma once

// SPIR-V's atomic instructions.

#include <sycl/atomic_ref.hpp>
#include <sycl/detail/spirv/operands.hpp>

#include <type_traits>

namespace falx::spirv {

/// The type of an operand, which is not deduced.
template <typename Object> using value_t = std::remove_cv_t<Object>;

/// `Number` is the type that the instruction takes the object for, which may differ from `Object` in its sign.
template <typename Number, typename Object> auto atomic_at(Object* object) noexcept {
  return sycl::atomic_ref<Number, sycl::memory_order::relaxed, sycl::memory_scope::system>(
      *reinterpret_cast<Number*>(const_cast<value_t<Object>*>(object)));
}

} // namespace falx::spirv

#define FALX_UPDATE(name, number_t, member)                                                                            \
  template <typename Object>                                                                                           \
  auto __spirv_Atomic##name(Object* object, falx::spirv::operand memory, falx::spirv::operand semantics,               \
                            falx::spirv::value_t<Object> value) noexcept {                                             \
    using number = number_t<decltype(value)>;                                                                          \
    return static_cast<decltype(value)>(                                                                               \
        falx::spirv::atomic_at<number>(object).member(static_cast<number>(value), semantics.order(), memory.scope())); \
  }
FALX_UPDATE(Exchange, falx::spirv::same_t, exchange)
FALX_UPDATE(IAdd, falx::spirv::same_t, fetch_add)
FALX_UPDATE(ISub, falx::spirv::same_t, fetch_sub)
FALX_UPDATE(And, falx::spirv::same_t, fetch_and)
FALX_UPDATE(Or, falx::spirv::same_t, fetch_or)
FALX_UPDATE(Xor, falx::spirv::same_t, fetch_xor)
FALX_UPDATE(SMin, std::make_signed_t, fetch_min)
FALX_UPDATE(SMax, std::make_signed_t, fetch_max)
FALX_UPDATE(UMin, std::make_unsigned_t, fetch_min)
FALX_UPDATE(UMax, std::make_unsigned_t, fetch_max)
FALX_UPDATE(FAddEXT, falx::spirv::same_t, fetch_add)
FALX_UPDATE(FMinEXT, falx::spirv::same_t, fetch_min)
FALX_UPDATE(FMaxEXT, falx::spirv::same_t, fetch_max)
#undef FALX_UPDATE

template <typename Object>
auto __spirv_AtomicIIncrement(Object* object, falx::spirv::operand memory, falx::spirv::operand semantics) noexcept {
  return __spirv_AtomicIAdd(object, memory, semantics, 1);
}

template <typename Object>
auto __spirv_AtomicIDecrement(Object* object, falx::spirv::operand memory, falx::spirv::operand semantics) noexcept {
  return __spirv_AtomicISub(object, memory, semantics, 1);
}

template <typename Object>
auto __spirv_AtomicLoad(Object* object, falx::spirv::operand memory, falx::spirv::operand semantics) noexcept {
  return falx::spirv::atomic_at<falx::spirv::value_t<Object>>(object).load(semantics.order(), memory.scope());
}

template <typename Object>
void __spirv_AtomicStore(Object* object, falx::spirv::operand memory, falx::spirv::operand semantics,
                         falx::spirv::value_t<Object> value) noexcept {
  falx::spirv::atomic_at<decltype(value)>(object).store(value, semantics.order(), memory.scope());
}

/// Returns the value that the object had.
template <typename Object>
auto __spirv_AtomicCompareExchange(Object* object, falx::spirv::operand memory, falx::spirv::operand if_equal,
                                   falx::spirv::operand if_unequal, falx::spirv::value_t<Object> value,
                                   falx::spirv::value_t<Object> expected) noexcept {
  falx::spirv::atomic_at<decltype(value)>(object).compare_exchange_strong(expected, value, if_equal.order(),
                                                                          if_unequal.order(), memory.scope());
  return expected;
}
