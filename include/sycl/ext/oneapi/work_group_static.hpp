#pragma once

// sycl_ext_oneapi_work_group_static: variables in local memory, like CUDA's `__shared__`.

#include <sycl/detail/hide_macros.inc>

#include <sycl/khr/split_headers/version.hpp>

#include <type_traits>

namespace sycl::ext::oneapi::experimental {

/// The compiler recognises this class by its name, and puts each variable of it in local memory. One at block scope is
/// static whether or not it is declared so. It starts with no value in each work-group.
template <typename T> class work_group_static final {
  static_assert(std::is_trivially_default_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "a work_group_static is never constructed or destroyed, so its type must be trivial in both");

public:
  work_group_static() = default;
  work_group_static(const work_group_static&) = delete;
  work_group_static& operator=(const work_group_static&) = delete;

  operator T&() const noexcept { return *operator&(); }
  T* operator&() const noexcept { return reinterpret_cast<T*>(&m_bytes); }

  template <typename U = T, std::enable_if_t<!std::is_array_v<U>, int> = 0>
  const work_group_static& operator=(const T& value) const noexcept {
    *operator&() = value;
    return *this;
  }

private:
  /// With plain bytes the variable keeps this class's type in the IR, whatever `T` is.
  alignas(T) mutable unsigned char m_bytes[sizeof(T)];
};

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
