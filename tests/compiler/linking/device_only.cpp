#include "support/device_test.hpp"

namespace {

int where() {
#ifdef __SYCL_DEVICE_ONLY__
  return 1;
#else
  return 0;
#endif
}

template <int Value> void store(sycl::queue& q, int* out) {
#ifndef __SYCL_DEVICE_ONLY__
  // A lambda that one parse lacks changes the mangled names of those after it.
  const auto host_only = [] { return where(); };
  EXPECT_EQ(host_only(), 0);
#endif
  q.single_task([=] { out[0] = Value + where(); });
  q.single_task([=] { out[1] = -Value - where(); });
}

} // namespace

DEVICE_TEST(device_only, kernels_take_the_device_branch_and_the_host_does_not) {
  auto results = falx::test::make_shared_vector<int>(q, 4);
  store<10>(q, &results[0]);
  store<20>(q, &results[2]);
  q.wait_and_throw();
  EXPECT_EQ(std::vector<int>(results.begin(), results.end()), (std::vector{11, -11, 21, -21}));
}
