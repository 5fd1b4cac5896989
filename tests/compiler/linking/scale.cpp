#include "compiler/linking/library.hpp"

namespace {
sycl::ext::oneapi::experimental::device_global<int> device_factor;
int helper(int x) { return x * device_factor; }
} // namespace

int scale(int x) { return helper(x); }

void set_scale(sycl::queue& q, int factor) { q.copy(&factor, device_factor).wait(); }
