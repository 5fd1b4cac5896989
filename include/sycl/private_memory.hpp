#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/builtins.hpp>
#include <sycl/group.hpp>
#include <sycl/h_item.hpp>

#include <new>

// <cassert> declares this only where NDEBUG is not defined.
extern "C" __attribute__((noreturn)) void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;

namespace sycl {

/// Where one thread runs a whole hierarchical group, this object holds a value for every work-item. It has room for the
/// largest group of any device, but constructs and accesses only as many values as the group has work-items. Where each
/// work-item has a thread, each thread has an object of its own, and uses only its first value.
template <typename T, int Dimensions = 1> class private_memory {
  /// Wrapping the value in a struct allows `T` to be an array.
  struct slot {
    T value;
  };

  /// Large values get room for fewer work-items, so that the array fits the stack of an OpenCL driver's thread.
  static constexpr std::size_t fitting = (std::size_t{4} << 20) / sizeof(T);
  static constexpr std::size_t capacity = fitting > 8192 ? 8192 : fitting < 1024 ? 1024 : fitting;

public:
  private_memory(const group<Dimensions>& g) : count_(__falx_has_item_threads() ? 1 : g.get_local_linear_range()) {
    __falx_item_scope(falx::detail::item_scope::private_values);
    if (count_ > capacity)
      __assert_fail("private_memory holds 4 MiB for a work-group of over 1024 work-items: use smaller groups", __FILE__,
                    __LINE__, __func__);
    __falx_item_array(this, sizeof(*this), capacity, sizeof(slot));
    for (std::size_t i = 0; i != count_; ++i) ::new (static_cast<void*>(slots_ + i)) slot;
  }
  private_memory(const private_memory& other) : count_(other.count_) {
    __falx_item_scope(falx::detail::item_scope::private_values);
    __falx_item_array(this, sizeof(*this), capacity, sizeof(slot));
    for (std::size_t i = 0; i != count_; ++i) ::new (static_cast<void*>(slots_ + i)) slot(other.slots_[i]);
  }
  private_memory& operator=(const private_memory& other) {
    __falx_item_scope(falx::detail::item_scope::private_values);
    for (std::size_t i = 0; i != count_; ++i) slots_[i] = other.slots_[i];
    return *this;
  }
  ~private_memory() {
    __falx_item_scope(falx::detail::item_scope::private_values);
    for (std::size_t i = count_; i != 0; --i) slots_[i - 1].~slot();
  }

  T& operator()(const h_item<Dimensions>& work_item) {
    return slots_[__falx_has_item_threads() ? 0 : work_item.get_physical_local().get_linear_id()].value;
  }

private:
  std::size_t count_;
  union {
    slot slots_[capacity];
  };
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
