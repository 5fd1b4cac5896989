#pragma once

// SYCL 1.2.1's atomics.

#include <sycl/detail/hide_macros.inc>

#include <sycl/atomic_ref.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <typename T, access::address_space AddressSpace = access::address_space::global_space> class atomic {
  using reference = atomic_ref<T, memory_order::relaxed, memory_scope::device, AddressSpace>;

public:
  template <typename PointerT, access::decorated IsDecorated>
  atomic(multi_ptr<PointerT, AddressSpace, IsDecorated> pointer) noexcept
      : object_(reinterpret_cast<T*>(pointer.get())) {
    static_assert(sizeof(PointerT) == sizeof(T), "the pointer must point to an object of the atomic's size");
  }

  void store(T operand, memory_order order = memory_order::relaxed) const noexcept {
    reference(*object_).store(operand, order);
  }
  T load(memory_order order = memory_order::relaxed) const noexcept { return reference(*object_).load(order); }
  bool compare_exchange_strong(T& expected, T desired, memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed) const noexcept {
    return reference(*object_).compare_exchange_strong(expected, desired, success, failure);
  }

#define FALX_ATOMIC_UPDATES(each)                                                                                      \
  each(exchange) each(fetch_add) each(fetch_sub) each(fetch_and) each(fetch_or) each(fetch_xor) each(fetch_min)        \
      each(fetch_max)
#define FALX_MEMBER(name)                                                                                              \
  T name(T operand, memory_order order = memory_order::relaxed) const noexcept {                                       \
    return reference(*object_).name(operand, order);                                                                   \
  }
  FALX_ATOMIC_UPDATES(FALX_MEMBER)
#undef FALX_MEMBER

private:
  T* object_;
};

template <typename T, access::address_space Space>
void atomic_store(atomic<T, Space> object, std::common_type_t<T> operand, memory_order order = memory_order::relaxed) {
  object.store(operand, order);
}

template <typename T, access::address_space Space>
T atomic_load(atomic<T, Space> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <typename T, access::address_space Space>
bool atomic_compare_exchange_strong(atomic<T, Space> object, T& expected, std::common_type_t<T> desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define FALX_FUNCTION(name)                                                                                            \
  template <typename T, access::address_space Space>                                                                   \
  T atomic_##name(atomic<T, Space> object, std::common_type_t<T> operand,                                              \
                  memory_order order = memory_order::relaxed) {                                                        \
    return object.name(operand, order);                                                                                \
  }
FALX_ATOMIC_UPDATES(FALX_FUNCTION)
#undef FALX_FUNCTION
#undef FALX_ATOMIC_UPDATES

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
