#pragma once

#include <sycl/detail/hide_macros.inc>

#include <cstdio>

namespace sycl::ext::oneapi::experimental {

/// Kernels can call C's printf directly. Using it here also gives the compiler's format checks.
using ::printf;

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
