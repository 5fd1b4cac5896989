#pragma once

// Code that SYCLomatic migrated includes this under `__NVPTX__`, for the `cuda_shfl_sync_*` functions. <sycl/sycl.hpp>
// declares those in the parse for PTX.

#include <sycl/sycl.hpp>
