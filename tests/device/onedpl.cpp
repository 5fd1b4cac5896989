// The oneDPL layer: its policies, and each kind of memory and iterator that it takes.

#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/async>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/iterator>
#include <oneapi/dpl/numeric>

#include "support/device_test.hpp"

#include <deque>
#include <vector>

using falx::test::make_shared_vector;
using numbers = std::vector<int>;

DEVICE_TEST(onedpl, takes_host_containers_and_writes_only_what_it_selects) {
  const auto policy = dpl::execution::make_device_policy<class unused_name>(q);
  numbers keys{4, 4, 9, 2, 2, 2};
  const std::deque<int> values{1, 2, 3, 4, 5, 6};
  numbers run_keys(4, -1);
  numbers run_sums(3);
  const auto ends =
      dpl::reduce_by_segment(policy, keys.begin(), keys.end(), values.begin(), run_keys.begin(), run_sums.begin());
  EXPECT_EQ(ends.second, run_sums.end());
  EXPECT_EQ(run_keys, (numbers{4, 9, 2, -1}));
  EXPECT_EQ(run_sums, (numbers{3, 3, 15}));

  numbers sums(6);
  dpl::exclusive_scan_by_segment(policy, keys.begin(), keys.end(), values.begin(), sums.begin(), 10);
  EXPECT_EQ(sums, (numbers{10, 11, 10, 10, 14, 19}));
  keys.erase(std::unique(policy, keys.begin(), keys.end()), keys.end());
  EXPECT_EQ(keys, (numbers{4, 9, 2}));
}

void check_parts_of_a_buffer(sycl::queue& q) {
  const dpl::execution::device_policy policy(q);
  sycl::buffer<int> data(6);
  q.submit(
      [&](sycl::handler& cgh) { cgh.parallel_for(6, [out = sycl::accessor(data, cgh)](int i) { out[i] = 10 * i; }); });
  std::fill(policy, dpl::begin(data) + 4, dpl::end(data), 35);
  EXPECT_EQ(std::reduce(policy, dpl::begin(data, sycl::read_only), dpl::end(data, sycl::read_only)), 130);
  EXPECT_EQ(sycl::host_accessor(data)[5], 35);

  const numbers sought{-1, 10, 35, 36};
  numbers places(4);
  dpl::upper_bound(policy, dpl::begin(data), dpl::end(data), sought.begin(), sought.end(), places.begin());
  EXPECT_EQ(places, (numbers{0, 2, 6, 6}));
  EXPECT_THROW(std::reduce(policy, dpl::begin(data), dpl::end(data) + 1), sycl::exception);
}

DEVICE_TEST(onedpl, takes_parts_of_buffers_in_order_with_other_commands) {
  check_parts_of_a_buffer(q);
  sycl::queue in_order(q.get_context(), q.get_device(), sycl::property::queue::in_order{});
  check_parts_of_a_buffer(in_order);
}

DEVICE_TEST(onedpl, sorts_through_a_zip_and_scatters_through_a_permutation) {
  const auto policy = dpl::execution::make_device_policy(q);
  numbers keys{3, 1, 3, 0, 1};
  numbers places{0, 1, 2, 3, 4};
  const auto pairs = dpl::make_zip_iterator(keys.begin(), places.begin());
  std::stable_sort(policy, pairs, pairs + 5, [](auto a, auto b) { return std::get<0>(a) < std::get<0>(b); });
  EXPECT_EQ(places, (numbers{3, 1, 4, 0, 2}));
  EXPECT_TRUE(dpl::is_sorted(dpl::execution::seq, keys.begin(), keys.end()));

  auto ranks = make_shared_vector<int>(q, 5);
  const auto tens = dpl::make_transform_iterator(dpl::counting_iterator<int>(0), [](int i) { return 10 * i; });
  const auto in = dpl::make_zip_iterator(tens, keys.begin());
  std::copy(
      policy, in, in + 5,
      dpl::make_zip_iterator(dpl::make_permutation_iterator(ranks.begin(), places.begin()), dpl::discard_iterator()));
  EXPECT_EQ(numbers(ranks.begin(), ranks.end()), (numbers{30, 10, 40, 0, 20}));
}

DEVICE_TEST(onedpl, takes_function_objects_that_are_not_const) {
  const auto policy = dpl::execution::make_device_policy(q);
  numbers values{1, 2, 3};
  std::transform(policy, values.begin(), values.end(), values.begin(), [by = 3](int x) mutable { return x * by; });
  std::replace_if(policy, values.begin(), values.end(), [](int x) mutable noexcept { return x == 6; }, 0);
  EXPECT_EQ(values, (numbers{3, 0, 9}));
}

DEVICE_TEST(onedpl, async_forms_wait_for_the_events_that_they_are_given) {
  const auto policy = dpl::execution::make_device_policy(q);
  auto data = make_shared_vector<int>(q, 100000);
  auto filled = dpl::experimental::fill_async(policy, data.begin(), data.end(), 3);
  auto sum = dpl::experimental::reduce_async(policy, data.begin(), data.end(), 5, filled);
  EXPECT_EQ(sum.get(), 300005);
}

DEVICE_TEST(onedpl, an_async_result_is_a_dependency_wherever_an_event_is) {
  auto data = make_shared_vector<int>(q, 100000);
  auto copies = make_shared_vector<int>(q, 3);
  int* const last = &data.back();
  int* const out = copies.data();
  const auto filled = dpl::experimental::fill_async(dpl::execution::make_device_policy(q), data.data(), last + 1, 3);
  q.submit([&](sycl::handler& cgh) {
    cgh.depends_on(filled);
    cgh.single_task([=] { out[0] = *last; });
  });
  q.parallel_for(sycl::range<1>(1), filled, [=](sycl::id<1>) { out[1] = *last; });
  q.copy(last, out + 2, 1, filled);
  q.wait();
  EXPECT_EQ(numbers(out, out + 3), (numbers{3, 3, 3}));
}
