#pragma once

// Local memory that a kernel declares for itself. Each call in the source has its own object.

#include <sycl/detail/hide_macros.inc>

#include <sycl/group_functions.hpp>
#include <sycl/multi_ptr.hpp>

#include <new>
#include <type_traits>

namespace sycl::ext::oneapi {

template <typename T, int Dimensions> local_ptr<T> group_local_memory_for_overwrite(group<Dimensions> g) {
  static_assert(std::is_trivially_destructible_v<T>, "an object in local memory is never destroyed");
  T* const object = falx::detail::local_array<T>();
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader()) ::new (static_cast<void*>(object)) T;
    sycl::group_barrier(g);
  }
  return object;
}

template <typename T, int Dimensions, typename... Arguments>
local_ptr<T> group_local_memory(group<Dimensions> g, Arguments&&... arguments) {
  static_assert(std::is_trivially_destructible_v<T>, "an object in local memory is never destroyed");
  T* const object = falx::detail::local_array<T>();
  if constexpr (std::is_array_v<T> && sizeof...(Arguments) == 0) {
    using element = std::remove_all_extents_t<T>;
    const std::size_t items = falx::detail::local_size<Dimensions>().size();
    for (std::size_t i = g.get_local_linear_id(); i < sizeof(T) / sizeof(element); i += items)
      ::new (static_cast<void*>(reinterpret_cast<element*>(object) + i)) element();
  } else if constexpr (std::is_constructible_v<T, Arguments...> && !std::is_array_v<T>) {
    if (g.leader()) ::new (static_cast<void*>(object)) T(static_cast<Arguments&&>(arguments)...);
  } else {
    if (g.leader()) ::new (static_cast<void*>(object)) T{static_cast<Arguments&&>(arguments)...};
  }
  sycl::group_barrier(g);
  return object;
}

} // namespace sycl::ext::oneapi

#include <sycl/detail/restore_macros.inc>
