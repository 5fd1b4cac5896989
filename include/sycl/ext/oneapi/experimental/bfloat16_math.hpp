#pragma once

// Maths whose result is a bfloat16, for scalars, vecs and marrays of it.

#include <sycl/detail/hide_macros.inc>

#include <sycl/builtins/maths.hpp>
#include <sycl/builtins/relational.hpp>
#include <sycl/khr/split_headers/version.hpp>

namespace falx::detail {

template <typename V>
using if_bfloat16_t = std::enable_if_t<std::is_same_v<element_t<V>, sycl::ext::oneapi::bfloat16>, V>;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

#define FALX_BFLOAT16(name, arity)                                                                                     \
  template <typename... X> falx::detail::if_bfloat16_t<falx::detail::uniform_t<arity, X...>> name(X... x) {            \
    return sycl::name(x...);                                                                                           \
  }
// clang-format off
FALX_BFLOAT16(ceil, 1) FALX_BFLOAT16(cos, 1) FALX_BFLOAT16(exp, 1) FALX_BFLOAT16(exp10, 1) FALX_BFLOAT16(exp2, 1)
FALX_BFLOAT16(fabs, 1) FALX_BFLOAT16(floor, 1) FALX_BFLOAT16(fma, 3) FALX_BFLOAT16(fmax, 2) FALX_BFLOAT16(fmin, 2)
FALX_BFLOAT16(log, 1) FALX_BFLOAT16(log10, 1) FALX_BFLOAT16(log2, 1) FALX_BFLOAT16(rint, 1) FALX_BFLOAT16(rsqrt, 1)
FALX_BFLOAT16(sin, 1) FALX_BFLOAT16(sqrt, 1) FALX_BFLOAT16(trunc, 1)
// clang-format on
#undef FALX_BFLOAT16

                using sycl::isnan;

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
