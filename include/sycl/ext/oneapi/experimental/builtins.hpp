#pragma once

#include <cstdio>

namespace sycl::ext::oneapi::experimental {

/// Kernels can call C's printf directly. Using it here also gives the compiler's format checks.
using ::printf;

} // namespace sycl::ext::oneapi::experimental
