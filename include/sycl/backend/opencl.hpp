#pragma once

// Interoperation with OpenCL. <sycl/sycl.hpp> has all of it too, but this header also brings OpenCL's own API.

#include <sycl/detail/hide_macros.inc>

#include <sycl/interop.hpp>

#ifdef SYCL_BACKEND_OPENCL
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#endif

#include <sycl/detail/restore_macros.inc>
