#pragma once

// Conversions between the integer handles that libfalx uses and the vendors' types that users see.

#include <sycl/backend.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail {

using native_handle = std::uintptr_t;

/// `Native` is a pointer, an integer, or a vector of one of them.
template <typename Native> Native to_native(native_handle handle) {
  if constexpr (std::is_pointer_v<Native>)
    return reinterpret_cast<Native>(handle);
  else if constexpr (std::is_integral_v<Native>)
    return static_cast<Native>(handle);
  else
    return Native{detail::to_native<typename Native::value_type>(handle)};
}

template <typename Native> native_handle from_native(Native native) {
  if constexpr (std::is_pointer_v<Native>)
    return reinterpret_cast<native_handle>(native);
  else
    return static_cast<native_handle>(native);
}

/// Throws `errc::backend_mismatch` if the two back ends differ.
FALX_EXPORT void expect_backend(sycl::backend asked, sycl::backend actual);

} // namespace falx::detail
