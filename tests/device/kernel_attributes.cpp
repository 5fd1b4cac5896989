#include "support/device_test.hpp"
#include "support/throws.hpp"

#include <algorithm>

namespace {

using falx::test::make_shared_vector;

class repeated;

#define REQUIRED_SIZE sycl::reqd_work_group_size

template <int Rows, int Columns> struct attribute_first {
  [[sycl::reqd_work_group_size(Rows, Columns)]] void operator()(sycl::nd_item<2> /*item*/) const {}
};

struct attribute_last {
  void operator()(sycl::nd_item<2> /*item*/) const
      [[using sycl: reqd_work_group_size(2, 4), work_group_size_hint(2, 4)]];
};
void attribute_last::operator()(sycl::nd_item<2> /*item*/) const {}

template <std::size_t... Sizes> auto lambda_of_size() {
  return [](sycl::nd_item<sizeof...(Sizes)>) noexcept [[REQUIRED_SIZE(Sizes...)]] {};
}

template <typename Kernel> void expect_two_by_four(sycl::queue& q, const Kernel& kernel) {
  q.parallel_for(sycl::nd_range<2>({8, 8}, {2, 4}), kernel).wait_and_throw();
  try {
    q.parallel_for(sycl::nd_range<2>({8, 8}, {4, 2}), kernel).wait_and_throw();
    ADD_FAILURE() << "a launch of another size was accepted";
  } catch (const sycl::exception& error) {
    EXPECT_EQ(error.code(), sycl::errc::nd_range) << error.what();
  }
}

template <int Width> void expect_sub_groups_of(sycl::queue& q) {
  auto widths = make_shared_vector<int>(q, 64);
  const auto launch = [&, out = widths.data()] {
    q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Width)]] {
       out[item.get_global_id(0)] = item.get_sub_group().get_local_linear_range();
     }).wait_and_throw();
  };
  if (std::ranges::count(q.get_device().get_info<sycl::info::device::sub_group_sizes>(), Width) > 0) {
    launch();
    EXPECT_EQ(std::ranges::count(widths, Width), 64);
    return;
  }
  try {
    launch();
    ADD_FAILURE() << "a sub-group size of " << Width << " was accepted";
  } catch (const sycl::exception& error) {
    EXPECT_EQ(error.code(), sycl::errc::kernel_not_supported) << error.what();
  }
}

} // namespace

DEVICE_TEST(kernel_attributes, a_required_group_size_binds_wherever_it_is_written) {
  expect_two_by_four(q, attribute_first<2, 4>{});
  expect_two_by_four(q, attribute_last{});
  expect_two_by_four(q, lambda_of_size<2, 4>());
}

DEVICE_TEST(kernel_attributes, a_hierarchical_kernel_has_its_required_size_too) {
  auto counts = make_shared_vector<int>(q, 12, 0);
  const auto launch = [&, out = counts.data()](std::size_t size) {
    q.submit([&](sycl::handler& handler) {
       handler.parallel_for_work_group(
           sycl::range(3), sycl::range(size), [=](sycl::group<1> group) [[sycl::reqd_work_group_size(4)]] {
             group.parallel_for_work_item([&](sycl::h_item<1> item) { ++out[item.get_global_id(0)]; });
           });
     }).wait_and_throw();
  };
  launch(4);
  EXPECT_EQ(std::ranges::count(counts, 1), 12);
  EXPECT_TRUE(falx::test::throws(sycl::errc::nd_range, "requires work-groups of", [&] { launch(1); }));
}

DEVICE_TEST(kernel_attributes, a_size_that_no_device_has_compiles_and_is_refused) {
  EXPECT_TRUE(falx::test::throws(sycl::errc::kernel_not_supported, "requires work-groups of", [&] {
    q.parallel_for(sycl::nd_range<1>(1, 1), lambda_of_size<std::size_t{1} << 32>());
  }));
  EXPECT_TRUE(falx::test::throws(sycl::errc::kernel_not_supported, "requires work-groups of", [&] {
    q.parallel_for(1, [](sycl::id<1>) [[sycl::reqd_work_group_size(1 << 30)]] {});
  }));
}

DEVICE_TEST(kernel_attributes, a_required_sub_group_size_is_given_or_refused) {
  expect_sub_groups_of<8>(q);
  expect_sub_groups_of<32>(q);
}

DEVICE_TEST(kernel_attributes, device_has_keeps_a_kernel_from_other_devices) {
  const auto launch = [&] { q.single_task([]() [[sycl::device_has(sycl::aspect::gpu)]] {}).wait_and_throw(); };
  if (q.get_device().is_gpu())
    launch();
  else
    EXPECT_THROW(launch(), sycl::exception);
}

DEVICE_TEST(launch_queries, the_sub_group_size_is_the_number_of_work_items_that_run_in_step) {
  const sycl::device device = q.get_device();
  const std::string level = device.get_info<sycl::info::device::version>();
  const bool has_gangs = level.starts_with("avx") || level == "neon";
  if (!has_gangs) GTEST_SKIP() << "only the CPU's vector code keeps plain accesses to global memory in step";
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<repeated, sycl::bundle_state::executable>(q.get_context(), {device})
          .get_kernel<repeated>();
  const std::size_t width = kernel.get_info<sycl::info::kernel_device_specific::max_sub_group_size>(device);
  auto counts = make_shared_vector<int>(q, 4);
  // All the work-items of a row read before any of them writes.
  q.parallel_for<repeated>(sycl::nd_range<2>({4, width}, {4, width}), [out = counts.data()](sycl::nd_item<2> item) {
     out[item.get_local_id(0)] += 1;
   }).wait();
  EXPECT_EQ(std::ranges::count(counts, 1), 4);
}

DEVICE_TEST(launch_queries, agree_with_the_launch_and_the_limits) {
  namespace query = sycl::ext::oneapi::experimental::info::kernel_queue_specific;
  auto seen = make_shared_vector<std::uint32_t>(q, 2);
  q.parallel_for<class queried>(sycl::nd_range<1>(64, 64), [out = seen.data()](sycl::nd_item<1> item) {
     if (!item.get_group().leader()) return;
     out[0] = item.get_sub_group().get_max_local_range()[0];
     out[1] = item.get_sub_group().get_group_linear_range();
   }).wait();
  const sycl::device device = q.get_device();
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<queried, sycl::bundle_state::executable>(q.get_context(), {device}).get_kernel<queried>();
  EXPECT_EQ(kernel.ext_oneapi_get_info<query::max_sub_group_size>(q, sycl::range(64)), seen[0]);
  EXPECT_EQ(kernel.ext_oneapi_get_info<query::num_sub_groups>(q, sycl::range(2, 32)), seen[1]);

  const auto groups = [&](std::size_t items, std::size_t bytes) {
    return kernel.ext_oneapi_get_info<query::max_num_work_groups>(q, items, bytes);
  };
  const std::size_t local_bytes = device.get_info<sycl::info::device::local_mem_size>();
  EXPECT_EQ(groups(64, local_bytes), device.get_info<sycl::info::device::max_compute_units>());
  EXPECT_GE(groups(64, 0), groups(64, local_bytes));
  EXPECT_EQ(groups(64, local_bytes + 1), 0U);
  EXPECT_EQ(groups(kernel.ext_oneapi_get_info<query::max_work_group_size>(q) + 1, 0), 0U);
  EXPECT_TRUE(falx::test::throws(sycl::errc::invalid, "no work-items", [&] { groups(0, 0); }));
}

TEST(kernel_bundle, joining_none_gives_an_empty_one) {
  EXPECT_TRUE(sycl::join<sycl::bundle_state::executable>({}).empty());
}

DEVICE_TEST(kernel_attributes, a_required_group_size_does_not_bind_the_groups_of_a_range_reduction) {
  auto sum = make_shared_vector<int>(q, 1);
  q.parallel_for(sycl::range<2>(30, 7), sycl::reduction(sum.data(), sycl::plus<>()),
                 [](sycl::id<2>, auto& total) [[sycl::reqd_work_group_size(2, 3)]] { total += 1; })
      .wait_and_throw();
  EXPECT_EQ(sum[0], 210);
}

DEVICE_TEST(kernel_objects, run_without_their_function_object_only_if_that_holds_nothing) {
  const auto kernel_of = [&]<typename Name>(std::type_identity<Name>) {
    return sycl::get_kernel_bundle<Name, sycl::bundle_state::executable>(q.get_context(), {q.get_device()})
        .template get_kernel<Name>();
  };
  const auto refuses = [&](const auto& launch) {
    return falx::test::throws(sycl::errc::feature_not_supported, "its function object", [&] { q.submit(launch); });
  };
  const sycl::nd_range<1> space(4, 4);
  auto values = make_shared_vector<int>(q, 4);
  const auto nothing = [] {};
  q.parallel_for<class holds_pointer>(space,
                                      [out = values.data()](sycl::nd_item<1> item) { out[item.get_global_id(0)] = 1; });
  q.single_task<class holds_byte>([byte = char{1}] { static_cast<void>(byte); });
  q.parallel_for<class holds_nothing>(space, [nothing](sycl::nd_item<1>) { nothing(); });

  EXPECT_TRUE(
      refuses([&](sycl::handler& h) { h.parallel_for(space, kernel_of(std::type_identity<holds_pointer>())); }));
  EXPECT_TRUE(refuses([&](sycl::handler& h) { h.single_task(kernel_of(std::type_identity<holds_byte>())); }));
  EXPECT_NO_THROW(
      q.submit([&](sycl::handler& h) { h.parallel_for(space, kernel_of(std::type_identity<holds_nothing>())); }));
  q.wait_and_throw();
}
