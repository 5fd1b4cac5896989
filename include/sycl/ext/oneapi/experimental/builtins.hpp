#pragma once

#include <cstdio>

namespace sycl::ext::oneapi::experimental {

/// Kernels may call C's own printf, whose format the compiler then checks as well.
using ::printf;

} // namespace sycl::ext::oneapi::experimental
