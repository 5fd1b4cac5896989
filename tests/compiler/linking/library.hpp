#pragma once

#include <sycl/sycl.hpp>

/// These are defined in a different file from the kernels that call them.
SYCL_EXTERNAL int scaled_id(sycl::nd_item<1> item);
SYCL_EXTERNAL int scale(int x);

/// The first stores the value in `common_local`, and in a variable of its file's own, which the second reads.
SYCL_EXTERNAL void store_locally(int value);
SYCL_EXTERNAL int stored_locally();
inline sycl::ext::oneapi::experimental::work_group_static<int> common_local;

/// This is called both by a SYCL_EXTERNAL function and by a kernel that needs no other file.
inline int successor(int x) { return x + 1; }

void set_scale(sycl::queue& q, int factor);
