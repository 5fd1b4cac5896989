#include "compiler/linking/library.hpp"

namespace {
sycl::ext::oneapi::experimental::device_global<int> device_factor;
sycl::ext::oneapi::experimental::work_group_static<int> own_local;
int helper(int x) { return x * device_factor; }
} // namespace

int scale(int x) { return helper(x); }

void store_locally(int value) {
  common_local = value;
  own_local = value;
}
int stored_locally() { return own_local; }

void set_scale(sycl::queue& q, int factor) { q.copy(&factor, device_factor).wait(); }
