#include <sycl/sycl.hpp>

SYCL_EXTERNAL float sine(float x) { return sycl::sin(x); }
