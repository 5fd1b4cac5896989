#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/context.hpp>
#include <sycl/queue.hpp>

#include <cstddef>

namespace sycl::usm {
enum class alloc : int { host, device, shared, unknown };
} // namespace sycl::usm

namespace falx::detail {

struct usm_request {
  sycl::usm::alloc kind;
  std::size_t alignment; ///< As the user gave it: 0, or a power of two.
  std::size_t count;
  std::size_t element_bytes;
  std::size_t element_alignment;
};

/// Returns null if the size is 0 or overflows, the alignment is invalid, or there is not enough memory.
FALX_EXPORT void* allocate_usm(const usm_request& request, const sycl::context& context, const sycl::device* device);
FALX_EXPORT void* allocate_usm(const usm_request& request, const sycl::queue& queue);

/// Throws the same error as `allocate_usm` if the device or context does not support this kind of memory.
FALX_EXPORT void check_usm(sycl::usm::alloc kind, const sycl::context& context, const sycl::device* device);

template <typename T, typename... Place>
T* allocate_usm(sycl::usm::alloc kind, std::size_t alignment, std::size_t count, const Place&... place) {
  using element = std::conditional_t<std::is_void_v<T>, char, T>;
  return static_cast<T*>(detail::allocate_usm({kind, alignment, count, sizeof(element), alignof(element)}, place...));
}

} // namespace falx::detail

namespace sycl {

// Each allocation function has a form that counts bytes, and a template that counts elements. `place` is the queue, or
// the context and device, to allocate for.
#define FALX_ALLOCATORS(plain, aligned, kind, place, ...)                                                              \
  template <typename T> T* aligned(std::size_t alignment, std::size_t count, __VA_ARGS__, const property_list& = {}) { \
    return falx::detail::allocate_usm<T>(kind, alignment, count, place);                                               \
  }                                                                                                                    \
  template <typename T> T* plain(std::size_t count, __VA_ARGS__, const property_list& = {}) {                          \
    return falx::detail::allocate_usm<T>(kind, 0, count, place);                                                       \
  }                                                                                                                    \
  inline void* aligned(std::size_t alignment, std::size_t bytes, __VA_ARGS__, const property_list& = {}) {             \
    return falx::detail::allocate_usm<void>(kind, alignment, bytes, place);                                            \
  }                                                                                                                    \
  inline void* plain(std::size_t bytes, __VA_ARGS__, const property_list& = {}) {                                      \
    return falx::detail::allocate_usm<void>(kind, 0, bytes, place);                                                    \
  }
#define FALX_ON_DEVICE owner, &where
#define FALX_ON_HOST owner, nullptr

// clang-format off
FALX_ALLOCATORS(malloc_device, aligned_alloc_device, usm::alloc::device, q, const queue& q)
FALX_ALLOCATORS(malloc_shared, aligned_alloc_shared, usm::alloc::shared, q, const queue& q)
FALX_ALLOCATORS(malloc_host, aligned_alloc_host, usm::alloc::host, q, const queue& q)
FALX_ALLOCATORS(malloc, aligned_alloc, kind, q, const queue& q, usm::alloc kind)
FALX_ALLOCATORS(malloc_device, aligned_alloc_device, usm::alloc::device, FALX_ON_DEVICE,
                const device& where, const context& owner)
FALX_ALLOCATORS(malloc_shared, aligned_alloc_shared, usm::alloc::shared, FALX_ON_DEVICE,
                const device& where, const context& owner)
FALX_ALLOCATORS(malloc_host, aligned_alloc_host, usm::alloc::host, FALX_ON_HOST, const context& owner)
FALX_ALLOCATORS(malloc, aligned_alloc, kind, FALX_ON_DEVICE, const device& where, const context& owner, usm::alloc kind)
// clang-format on

#undef FALX_ON_HOST
#undef FALX_ON_DEVICE
#undef FALX_ALLOCATORS

/// The memory is not reused while work that is running may use it. Throws `errc::invalid` for a pointer that is neither
/// null nor the start of a live allocation.
FALX_EXPORT void free(void* pointer, const context& owner);
FALX_EXPORT void free(void* pointer, const queue& q);

FALX_EXPORT usm::alloc get_pointer_type(const void* pointer, const context& owner);
FALX_EXPORT device get_pointer_device(const void* pointer, const context& owner);

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
