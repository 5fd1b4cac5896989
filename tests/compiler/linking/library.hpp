#pragma once

#include <sycl/sycl.hpp>

/// Each is defined in another file than its callers.
SYCL_EXTERNAL int scaled_id(sycl::nd_item<1> item);
SYCL_EXTERNAL int scale(int x);

/// Both an exported function and a kernel that is complete in its own file call it.
inline int successor(int x) { return x + 1; }

void set_scale(sycl::queue& q, int factor);
