#include <sycl/detail/kernel_entry.hpp>

SYCL_EXTERNAL int answer() { return ANSWER; }
