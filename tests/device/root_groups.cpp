// Root groups, and forward progress guarantees.

#include "support/device_test.hpp"
#include "support/throws.hpp"

#include <algorithm>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
namespace query = syclex::info::kernel_queue_specific;

using falx::test::make_shared_vector;
using falx::test::throws;
using sycl::errc;
using syclex::properties;
using enum syclex::execution_scope;
using enum syclex::forward_progress_guarantee;

constexpr std::size_t items = 64;

class waiter;

template <typename Name> sycl::kernel kernel_named(const sycl::queue& q) {
  const sycl::kernel_id id = sycl::get_kernel_id<Name>();
  return sycl::get_kernel_bundle<sycl::bundle_state::executable>(q.get_context(), {q.get_device()}, {id})
      .get_kernel(id);
}

DEVICE_TEST(root_group, gives_positions_in_any_launch) {
  auto right = make_shared_vector<int>(q, 6UL * 40);
  q.parallel_for(sycl::nd_range<2>({6, 40}, {2, 20}), [out = right.data()](sycl::nd_item<2> item) {
     const auto root = item.ext_oneapi_get_root_group();
     const sycl::sub_group part = item.get_sub_group();
     const std::size_t parts = part.get_group_linear_range();
     out[syclex::this_work_item::get_root_group<2>().get_local_linear_id()] =
         root.get_local_id() == item.get_global_id() && root.get_max_local_range() == sycl::range(6, 40) &&
         root.get_group_range() == sycl::range(1, 1) && root.leader() == (item.get_global_linear_id() == 0) &&
         root.get_linear_id<work_item>() == item.get_global_linear_id() &&
         root.get_id<work_group>() == item.get_group().get_group_id() &&
         root.get_range<work_group>() == sycl::range(3, 2) && root.get_linear_range<sub_group>() == 6 * parts &&
         root.get_linear_id<sub_group>() == item.get_group_linear_id() * parts + part.get_group_linear_id();
   }).wait_and_throw();
  EXPECT_EQ(std::ranges::count(right, 1), std::ssize(right));
}

/// Each round moves every value to a work-item of another work-group, in place.
struct rotation {
  static constexpr std::size_t rounds = 25;
  static constexpr std::size_t step = items + 1;

  void operator()(sycl::nd_item<1> item) const {
    const auto root = item.ext_oneapi_get_root_group();
    const std::size_t own = root.get_local_linear_id();
    values[own] = own;
    for (std::size_t round = 0; round < rounds; ++round) {
      sycl::group_barrier(root);
      const std::size_t taken = values[(own + step) % root.get_local_linear_range()];
      sycl::group_barrier(root);
      values[own] = taken;
    }
  }
  auto get(syclex::properties_tag /*tag*/) const { return properties{syclex::use_root_sync}; }

  std::size_t* values;
};

DEVICE_TEST(root_group, synchronises_as_many_work_groups_as_the_query_says) {
  const sycl::kernel kernel = kernel_named<rotation>(q);
  const std::size_t most = kernel.ext_oneapi_get_info<query::max_num_work_groups>(q, sycl::range(items), 0);
  ASSERT_GE(most, 1U);
  EXPECT_EQ(kernel.ext_oneapi_get_info<query::max_num_work_group_sync>(q, sycl::range(items), 0), most);
  EXPECT_LE(kernel.ext_oneapi_get_info<query::max_num_work_group_sync>(q), most);
  if (q.get_backend() == sycl::backend::ext_oneapi_cuda) {
    EXPECT_GE(most, q.get_device().get_info<sycl::info::device::max_compute_units>());
  }

  for (const std::size_t groups : {most, (most + 1) / 2, std::min<std::size_t>(most, 3), std::size_t{1}}) {
    const std::size_t count = groups * items;
    auto values = make_shared_vector<std::size_t>(q, count);
    q.parallel_for(sycl::nd_range<1>(count, items), rotation{values.data()}).wait_and_throw();
    for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(values[i], (i + rotation::rounds * rotation::step) % count);
  }

  const sycl::nd_range<1> too_many((most + 1) * items, items);
  EXPECT_TRUE(throws(errc::nd_range, "max_num_work_groups", [&] { q.parallel_for(too_many, rotation{}); }));
  EXPECT_TRUE(throws(errc::invalid, "run at once", [&] {
    q.parallel_for(sycl::nd_range<1>(items << 20, items),
                   [](sycl::nd_item<1> item) { sycl::group_barrier(item.ext_oneapi_get_root_group()); });
  }));
}

DEVICE_TEST(root_group, serves_two_queues_at_once) {
  const std::size_t count = items * kernel_named<rotation>(q).ext_oneapi_get_info<query::max_num_work_group_sync>(q);
  sycl::queue other(q.get_context(), q.get_device());
  auto values = make_shared_vector<std::size_t>(q, 8 * count);
  for (std::size_t i = 0; i < 8; ++i)
    (i % 2 == 0 ? q : other).parallel_for(sycl::nd_range<1>(count, items), rotation{&values[i * count]});
  q.wait_and_throw();
  other.wait_and_throw();
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], (i + rotation::rounds * rotation::step) % count);
}

/// Distinct pointers let the compiler assume more, and a reduction keeps counters of its own in device memory.
DEVICE_TEST(root_group, orders_distinct_arrays_in_a_reduction) {
  const bool is_cuda = q.get_backend() == sycl::backend::ext_oneapi_cuda;
  const std::size_t count = items * (is_cuda ? q.get_device().get_info<sycl::info::device::max_compute_units>() : 1);
  auto left = make_shared_vector<int>(q, count);
  auto right = make_shared_vector<int>(q, count);
  auto sum = make_shared_vector<int>(q, 1);
  for (int launch = 1; launch <= 3; ++launch) {
    q.parallel_for(sycl::nd_range<1>(count, items), properties{syclex::use_root_sync},
                   sycl::reduction(sum.data(), sycl::plus()),
                   [count, a = left.data(), b = right.data()](sycl::nd_item<1> item, auto& total) {
                     const std::size_t own = item.get_global_id(0);
                     for (int round = 0; round < 5; ++round) {
                       b[own] = a[count - 1 - own] + 1;
                       sycl::group_barrier(item.ext_oneapi_get_root_group());
                       a[own] = b[count - 1 - own] + 1;
                       sycl::group_barrier(item.ext_oneapi_get_root_group());
                     }
                     total += 1;
                   })
        .wait_and_throw();
    EXPECT_EQ(std::ranges::count(left, 10 * launch), std::ssize(left));
    EXPECT_EQ(sum[0], launch * std::ssize(left));
  }
}

template <typename Capabilities> bool offers(const sycl::queue& q, syclex::forward_progress_guarantee guarantee) {
  return std::ranges::count(q.get_device().get_info<Capabilities>(), guarantee) != 0;
}

DEVICE_TEST(forward_progress, lets_concurrent_work_groups_wait_for_later_ones) {
  auto arrived = make_shared_vector<unsigned>(q, 1);
  const auto launch = [&](std::size_t groups) {
    const syclex::launch_config config{sycl::nd_range<1>(groups * items, items),
                                       properties{syclex::work_group_progress<concurrent, root_group>}};
    syclex::nd_launch<waiter>(q, config, [word = arrived.data()](sycl::nd_item<1> item) {
      if (item.get_local_id(0) != 0) return;
      const sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device> count(*word);
      ++count;
      while (count.load() < item.get_group_range(0)) {
      }
    });
    q.wait_and_throw();
  };
  if (!offers<syclex::info::device::work_group_progress_capabilities<root_group>>(q, concurrent)) {
    EXPECT_EQ(q.get_backend(), sycl::backend::opencl);
    EXPECT_TRUE(throws(errc::feature_not_supported, "work_group_progress<concurrent, root_group>", [&] { launch(1); }));
    return;
  }
  const std::size_t most = kernel_named<waiter>(q).ext_oneapi_get_info<query::max_num_work_groups>(q, items);
  launch(most);
  EXPECT_EQ(arrived[0], most);
  EXPECT_TRUE(throws(errc::nd_range, "run at once", [&] { launch(most + 1); }));
}

DEVICE_TEST(forward_progress, is_refused_where_the_device_lacks_it) {
  using capabilities = sycl::ext::oneapi::info::device::work_item_progress_capabilities<sub_group>;
  EXPECT_TRUE(offers<capabilities>(q, weakly_parallel));
  EXPECT_FALSE(offers<capabilities>(q, parallel));
  const auto launch = [&](auto value) {
    q.parallel_for(sycl::nd_range<1>(items, items), properties{value}, [](sycl::nd_item<1>) {}).wait_and_throw();
  };
  launch(syclex::work_item_progress<weakly_parallel, root_group>);
  EXPECT_TRUE(throws(errc::feature_not_supported, "work_item_progress<parallel, sub_group>",
                     [&] { launch(syclex::work_item_progress<parallel, sub_group>); }));
}

} // namespace
