#pragma once

// The short names of scalars, vecs and marrays: SYCL 2020's, and those that only SYCL 1.2.1 had.

#include <sycl/detail/hide_macros.inc>

#include <sycl/half.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

#include <cstdint>

namespace sycl {

using byte = std::uint8_t;
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

#define FALX_SIZES(container, name, type)                                                                              \
  using name##2 = container<type, 2>;                                                                                  \
  using name##3 = container<type, 3>;                                                                                  \
  using name##4 = container<type, 4>;                                                                                  \
  using name##8 = container<type, 8>;                                                                                  \
  using name##16 = container<type, 16>;
#define FALX_ALIASES(name, type)                                                                                       \
  namespace opencl {                                                                                                   \
  using cl_##name = type;                                                                                              \
  }                                                                                                                    \
  using opencl::cl_##name;                                                                                             \
  FALX_SIZES(vec, name, type)                                                                                          \
  FALX_SIZES(vec, cl_##name, type)                                                                                     \
  FALX_SIZES(marray, m##name, type)

FALX_ALIASES(char, std::int8_t)
FALX_ALIASES(uchar, std::uint8_t)
FALX_ALIASES(short, std::int16_t)
FALX_ALIASES(ushort, std::uint16_t)
FALX_ALIASES(int, std::int32_t)
FALX_ALIASES(uint, std::uint32_t)
FALX_ALIASES(long, std::int64_t)
FALX_ALIASES(ulong, std::uint64_t)
FALX_ALIASES(half, half)
FALX_ALIASES(float, float)
FALX_ALIASES(double, double)
FALX_SIZES(vec, schar, signed char)
FALX_SIZES(vec, longlong, long long)
FALX_SIZES(vec, ulonglong, unsigned long long)
FALX_SIZES(marray, mbool, bool)

#undef FALX_ALIASES
#undef FALX_SIZES

namespace opencl {
using cl_bool = bool;
} // namespace opencl
using opencl::cl_bool;

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
