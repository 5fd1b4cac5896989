#pragma once

#include <sycl/sycl.hpp>

/// AArch64 passes this in three floating-point registers.
struct triple {
  float x, y, z;
};

/// And this as a pointer to the caller's copy.
struct large {
  float values[5];
};

SYCL_EXTERNAL triple rotated(triple value, large weights, signed char bias);
