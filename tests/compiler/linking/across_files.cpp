#include "compiler/linking/library.hpp"
#include "support/device_test.hpp"

DEVICE_TEST(linking, a_kernel_calls_through_two_members_of_an_archive) {
  auto results = falx::test::make_shared_vector<int>(q, 8);
  set_scale(q, 10);
  q.parallel_for(sycl::nd_range<1>(8, 4), [out = results.data()](sycl::nd_item<1> item) {
     out[item.get_global_id(0)] = scaled_id(item);
   }).wait_and_throw();
  q.single_task([out = results.data()] { *out = successor(*out); }).wait_and_throw();
  EXPECT_EQ(results[0], 2);
  for (int i = 1; i < 8; ++i) EXPECT_EQ(results[i], 10 * i + 1);
}
