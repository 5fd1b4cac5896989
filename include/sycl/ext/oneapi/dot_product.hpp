#pragma once

// sycl_ext_oneapi_dot_accumulate: the dot product of four bytes with four bytes, plus an addend. The sum wraps around.

#include <sycl/detail/hide_macros.inc>

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/vec.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail {

/// One byte of a vector, or of a word. The bytes of a signed word are signed.
template <typename Bytes> constexpr std::int32_t byte_of(const Bytes& bytes, int index) noexcept {
  if constexpr (std::is_integral_v<Bytes>)
    return static_cast<std::conditional_t<std::is_signed_v<Bytes>, std::int8_t, std::uint8_t>>(bytes >> (8 * index));
  else
    return bytes[index];
}

template <typename Left, typename Right>
constexpr std::int32_t dot_of_bytes(const Left& left, const Right& right, std::int32_t addend) noexcept {
  auto sum = static_cast<std::uint32_t>(addend);
  for (int i = 0; i < 4; ++i) sum += static_cast<std::uint32_t>(detail::byte_of(left, i) * detail::byte_of(right, i));
  return static_cast<std::int32_t>(sum);
}

} // namespace falx::detail

namespace sycl::ext::oneapi {

// These are templates so that a program that does not call them instantiates no `vec`.
#define FALX_DOT_ACC(left_sign, right_sign)                                                                            \
  template <typename = void>                                                                                           \
  constexpr std::int32_t dot_acc(std::left_sign##32_t left, std::right_sign##32_t right,                               \
                                 std::int32_t addend) noexcept {                                                       \
    return falx::detail::dot_of_bytes(left, right, addend);                                                            \
  }                                                                                                                    \
  template <int Size = 4>                                                                                              \
  constexpr std::int32_t dot_acc(const vec<std::left_sign##8_t, +Size>& left,                                          \
                                 const vec<std::right_sign##8_t, +Size>& right, std::int32_t addend) noexcept {        \
    return falx::detail::dot_of_bytes(left, right, addend);                                                            \
  }
FALX_DOT_ACC(int, int)
FALX_DOT_ACC(int, uint)
FALX_DOT_ACC(uint, int)
FALX_DOT_ACC(uint, uint)
#undef FALX_DOT_ACC

} // namespace sycl::ext::oneapi

#include <sycl/detail/restore_macros.inc>
