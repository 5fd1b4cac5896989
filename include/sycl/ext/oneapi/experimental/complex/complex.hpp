#pragma once

// sycl_ext_oneapi_complex. <sycl/sycl.hpp> leaves it out, because <complex> is slow to parse.

#include <sycl/ext/oneapi/experimental/complex/marray.hpp>
#include <sycl/ext/oneapi/experimental/complex/maths.hpp>
#include <sycl/ext/oneapi/experimental/complex/number.hpp>
#include <sycl/sycl.hpp>

#ifndef SYCL_EXT_ONEAPI_COMPLEX // Programs written for DPC++ define this themselves.
#define SYCL_EXT_ONEAPI_COMPLEX 1
#endif
