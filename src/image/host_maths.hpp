#pragma once

// The maths functions that libfalx gives to kernels' CPU code. Built programs depend on all of it.
//
// Each is exported as `__falx_maths_NAME_FORM`, with C's calling convention. On x86-64 the forms are f1, f8 and f16 for
// that many floats, and d1, d4 and d8 for doubles. Those of 256 bits need AVX2, and those of 512 bits AVX-512. On
// AArch64 they are f1, f4, d1 and d2. They do not promise that architecture's vector calling convention, which saves
// more registers, because only some builds of SLEEF follow it.
// A unit whose code calls any must first call `__falx_register_maths(unit)`, from a constructor of priority 0.
//
// A lane's result depends on its own arguments alone. It is the same in every form, on every processor where
// `__falx_maths_is_fused()` returns nonzero: those of level x86-64-v3 and up, and all of AArch64. It is within SYCL's
// bound, except that:
// - `exp` and `pow` may overflow just short of the largest number;
// - `sinh` and `cosh` overflow early, above 88 for a float and 709 for a double;
// - `asinh`, `acosh`, `log1p` and `lgamma` may overflow above the square root of the largest number;
// - `tgamma` is inexact where its result is nearly subnormal, and its zeros may have the wrong sign.

/// X(name, arity, accuracy). The accuracy names SLEEF's quickest variant that is within SYCL's bound: u35 is 3.5 ulp.
// clang-format off
#define FALX_HOST_MATHS(X)                                                                                             \
  X(acos, 1, u35) X(acosh, 1, u10) X(asin, 1, u35) X(asinh, 1, u10) X(atan, 1, u35) X(atan2, 2, u35) X(atanh, 1, u10)  \
  X(cbrt, 1, u10) X(cos, 1, u35) X(cosh, 1, u35) X(erf, 1, u10) X(erfc, 1, u15) X(exp, 1, u10) X(exp10, 1, u10)        \
  X(exp2, 1, u10) X(expm1, 1, u10) X(hypot, 2, u35) X(lgamma, 1, u10) X(log, 1, u10) X(log10, 1, u10)                  \
  X(log1p, 1, u10) X(log2, 1, u10) X(pow, 2, u10) X(sin, 1, u35) X(sinh, 1, u35) X(tan, 1, u35) X(tanh, 1, u35)        \
  X(tgamma, 1, u10)
// clang-format on
