#pragma once

#include <sycl/sycl.hpp>

/// Each is defined in another file than its callers.
SYCL_EXTERNAL int scaled_id(sycl::nd_item<1> item);
SYCL_EXTERNAL int scale(int x);

void set_scale(sycl::queue& q, int factor);
