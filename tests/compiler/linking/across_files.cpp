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

namespace {
sycl::ext::oneapi::experimental::work_group_static<int> own_local;
} // namespace

DEVICE_TEST(linking, local_variables_keep_their_linkage) {
  auto results = falx::test::make_shared_vector<int>(q, 8);
  q.parallel_for(sycl::nd_range<1>(8, 4), [out = results.data()](sycl::nd_item<1> item) {
     if (item.get_local_id(0) == 0) {
       own_local = 100;
       store_locally(static_cast<int>(item.get_group(0)) + 1);
     }
     sycl::group_barrier(item.get_group());
     out[item.get_global_id(0)] = own_local + 10 * common_local + stored_locally();
   }).wait_and_throw();
  for (int i = 0; i < 8; ++i) EXPECT_EQ(results[i], i < 4 ? 111 : 122);
}
