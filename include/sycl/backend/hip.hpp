#pragma once

// Interoperation with HIP. <sycl/sycl.hpp> has all of it too, but not the macros: programs that find one go on to
// include HIP's headers and to link to its library, and so would break wherever ROCm is missing.

#include <sycl/interop.hpp>

#define SYCL_BACKEND_HIP 1
#define SYCL_EXT_ONEAPI_BACKEND_HIP 1
