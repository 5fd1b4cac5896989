#pragma once

// Interoperation with CUDA. <sycl/sycl.hpp> has all of it too, but not the macro: programs that find the macro go on to
// include <cuda.h> and link to the driver, which would break their builds on machines without CUDA.

#include <sycl/interop.hpp>

#define SYCL_BACKEND_CUDA 1
