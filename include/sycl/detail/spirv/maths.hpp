#pragma once

// OpenCL's extended instructions, which are SYCL's built-in functions under other names, and a few of SPIR-V's own.

#include <sycl/detail/values.hpp>

#include <cstdio>
#include <type_traits>

#define FALX_FORWARD(name, function)                                                                                   \
  template <typename... Values> auto __spirv_##name(Values... values) noexcept { return function(values...); }
#define FALX_SAME(name) FALX_FORWARD(ocl_##name, sycl::name)
#define FALX_APPROXIMATE(name)                                                                                         \
  FALX_FORWARD(ocl_native_##name, sycl::native::name) FALX_FORWARD(ocl_half_##name, sycl::half_precision::name)
/// The instruction decides whether its integers have a sign.
#define FALX_WITH_SIGN(name, function, number_t)                                                                       \
  template <typename Value, typename... Rest> Value __spirv_ocl_##name(Value value, Rest... others) noexcept {         \
    return static_cast<Value>(                                                                                         \
        sycl::function(static_cast<number_t<Value>>(value), static_cast<number_t<Value>>(others)...));                 \
  }
#define FALX_INTEGER(name)                                                                                             \
  FALX_WITH_SIGN(s_##name, name, std::make_signed_t) FALX_WITH_SIGN(u_##name, name, std::make_unsigned_t)

// clang-format off
FALX_SAME(acos) FALX_SAME(acosh) FALX_SAME(acospi) FALX_SAME(asin) FALX_SAME(asinh) FALX_SAME(asinpi) FALX_SAME(atan)
FALX_SAME(atan2) FALX_SAME(atan2pi) FALX_SAME(atanh) FALX_SAME(atanpi) FALX_SAME(cbrt) FALX_SAME(ceil)
FALX_SAME(copysign) FALX_SAME(cos) FALX_SAME(cosh) FALX_SAME(cospi) FALX_SAME(erf) FALX_SAME(erfc) FALX_SAME(exp)
FALX_SAME(exp10) FALX_SAME(exp2) FALX_SAME(expm1) FALX_SAME(fabs) FALX_SAME(fdim) FALX_SAME(floor) FALX_SAME(fma)
FALX_SAME(fmax) FALX_SAME(fmin) FALX_SAME(fmod) FALX_SAME(hypot) FALX_SAME(ilogb) FALX_SAME(ldexp) FALX_SAME(lgamma)
FALX_SAME(log) FALX_SAME(log10) FALX_SAME(log1p) FALX_SAME(log2) FALX_SAME(logb) FALX_SAME(mad) FALX_SAME(maxmag)
FALX_SAME(minmag) FALX_SAME(nextafter) FALX_SAME(pow) FALX_SAME(pown) FALX_SAME(powr) FALX_SAME(remainder)
FALX_SAME(rint) FALX_SAME(rootn) FALX_SAME(round) FALX_SAME(rsqrt) FALX_SAME(sin) FALX_SAME(sinh) FALX_SAME(sinpi)
FALX_SAME(sqrt) FALX_SAME(tan) FALX_SAME(tanh) FALX_SAME(tanpi) FALX_SAME(tgamma) FALX_SAME(trunc) FALX_SAME(degrees)
FALX_SAME(mix) FALX_SAME(radians) FALX_SAME(sign) FALX_SAME(smoothstep) FALX_SAME(step) FALX_SAME(clz) FALX_SAME(ctz)
FALX_SAME(popcount) FALX_SAME(rotate)
FALX_APPROXIMATE(cos) FALX_APPROXIMATE(divide) FALX_APPROXIMATE(exp) FALX_APPROXIMATE(exp10) FALX_APPROXIMATE(exp2)
FALX_APPROXIMATE(log) FALX_APPROXIMATE(log10) FALX_APPROXIMATE(log2) FALX_APPROXIMATE(powr) FALX_APPROXIMATE(recip)
FALX_APPROXIMATE(rsqrt) FALX_APPROXIMATE(sin) FALX_APPROXIMATE(sqrt) FALX_APPROXIMATE(tan)
FALX_INTEGER(abs) FALX_INTEGER(abs_diff) FALX_INTEGER(add_sat) FALX_INTEGER(clamp) FALX_INTEGER(hadd)
FALX_INTEGER(mad24) FALX_INTEGER(mad_hi) FALX_INTEGER(mad_sat) FALX_INTEGER(max) FALX_INTEGER(min) FALX_INTEGER(mul24)
FALX_INTEGER(mul_hi) FALX_INTEGER(rhadd) FALX_INTEGER(sub_sat)
FALX_FORWARD(ocl_fclamp, sycl::clamp) FALX_FORWARD(BitCount, sycl::popcount) FALX_FORWARD(IsNan, sycl::isnan)
FALX_FORWARD(IsInf, sycl::isinf) FALX_FORWARD(IsFinite, sycl::isfinite) FALX_FORWARD(ocl_printf, std::printf)
// clang-format on

#undef FALX_INTEGER
#undef FALX_WITH_SIGN
#undef FALX_APPROXIMATE
#undef FALX_SAME
#undef FALX_FORWARD

                                                                                template <typename Object>
                                                                                void __spirv_ocl_prefetch(
                                                                                    const Object* first,
                                                                                    std::size_t /*count*/) noexcept {
  __builtin_prefetch(first);
}
