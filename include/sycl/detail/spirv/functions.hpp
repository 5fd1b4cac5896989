#pragma once

// The `__spirv_*` functions that code tuned for DPC++ calls under `__SPIR__`. <sycl/sycl.hpp> includes this only in the
// parse for the SPIR-V target. Each has the meaning that the SPIR-V specification gives its instruction, and is written
// in plain SYCL, from which the lowering makes that instruction again.

#include <sycl/detail/spirv/atomics.hpp>
#include <sycl/detail/spirv/groups.hpp>
#include <sycl/detail/spirv/maths.hpp>
#include <sycl/detail/spirv/queries.hpp>
