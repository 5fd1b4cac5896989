#pragma once

// What the headers tell the checker under -fsanitize=sycl. Without that flag, this file defines one empty macro.
//
// The checks change no type's layout, so files that are built with and without the flag can be linked together.

#ifndef __FALX_SANITIZE_SYCL__
#define FALX_IF_CHECKED(...)
#else
#define FALX_IF_CHECKED(...) __VA_ARGS__

#include <cstddef>
#include <cstdint>

// In a kernel, the compiler recognises each of these functions by name.
extern "C" {

/// Makes the calling kernel a checked one.
inline void __falx_checked_kernel() noexcept {}

/// Returns the pointer unchanged. Accesses through the result must stay within that many bytes of it.
inline void* __falx_checked_array(const void* first, std::size_t /*bytes*/) noexcept {
  return const_cast<void*>(first);
}

/// Returns the pointer unchanged. If the element is out of range, its address may be taken, but it may not be accessed.
void* __falx_checked_element(const void* element, std::size_t bytes, bool is_in_range) noexcept;

/// Reports that this work-item and its group's leader gave a group function different values for a parameter.
inline void __falx_checked_mismatch(const char* /*parameter*/, std::uint64_t /*own*/,
                                    std::uint64_t /*leader's*/) noexcept {}

// These three mark the start of a `parallel_for_work_item`, each of its work-items, and its end.
inline void __falx_checked_begin_items() noexcept {}
inline void __falx_checked_next_item(std::size_t /*linear id*/) noexcept {}
inline void __falx_checked_end_items() noexcept {}

/// Lets kernels reach the buffer that holds this address without an accessor. Only the host calls it.
void __falx_checked_lend(const void* address) noexcept;

} // extern "C"

namespace falx::detail {

/// Lives as long as the loop over one dimension of a `parallel_for_work_item`, and marks the outermost.
template <int Depth> struct checked_item_loop {
  checked_item_loop() noexcept {
    if constexpr (Depth == 0) __falx_checked_begin_items();
  }
  ~checked_item_loop() {
    if constexpr (Depth == 0) __falx_checked_end_items();
  }
};

} // namespace falx::detail
#endif
