// work_group_static, work-group scratch memory and auto_range.

#include "support/device_test.hpp"
#include "support/throws.hpp"

#include <cstdint>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;

using falx::test::make_shared_vector;
using falx::test::throws;
using sycl::errc;
using syclex::properties;
using syclex::work_group_static;

constexpr int items = 32;
const sycl::nd_range<1> three_groups(3UL * items, items);

work_group_static<int> at_namespace_scope;

struct holder {
  static inline work_group_static<int[items]> member;
};

/// Every call shares one variable for each `Tag`, although it is not declared static.
template <int Tag> [[gnu::noinline]] int* at_block_scope() {
  const work_group_static<int[items]> variable{};
  return variable;
}

struct alignas(64) wide {
  int value;
};

DEVICE_TEST(work_group_static, is_one_object_for_each_variable_and_work_group) {
  auto results = make_shared_vector<int>(q, 3UL * items);
  q.parallel_for(three_groups, [out = results.data()](sycl::nd_item<1> item) {
     work_group_static<char> letter;
     static work_group_static<wide> aligned;
     const int own = static_cast<int>(item.get_local_id(0));
     if (own == 0) {
       at_namespace_scope = static_cast<int>(item.get_group(0));
       at_namespace_scope += 1;
       letter = 2;
       aligned = {3};
     }
     holder::member[own] = own;
     at_block_scope<0>()[own] = 100 * own;
     at_block_scope<1>()[own] = 10'000 * own;
     sycl::group_barrier(item.get_group());

     const int other = items - 1 - own;
     const bool is_sound =
         letter == 2 && (&aligned)->value == 3 && reinterpret_cast<std::uintptr_t>(&aligned) % 64 == 0;
     const int sum = holder::member[other] + at_block_scope<0>()[other] + at_block_scope<1>()[other];
     out[item.get_global_id(0)] = is_sound ? sum + 1'000'000 * at_namespace_scope : -1;
   }).wait_and_throw();
  for (int i = 0; i < 3 * items; ++i)
    EXPECT_EQ(results[i], 10'101 * (items - 1 - i % items) + 1'000'000 * (i / items + 1)) << i;
}

DEVICE_TEST(work_group_static, of_bytes_can_hold_vectors) {
  auto results = make_shared_vector<float>(q, 3UL * items);
  q.parallel_for(three_groups, [out = results.data()](sycl::nd_item<1> item) {
     work_group_static<char[3]> odd;
     work_group_static<char[items * sizeof(sycl::float4)]> bytes;
     const std::size_t own = item.get_local_id(0);
     const auto vectors = [&] { return reinterpret_cast<sycl::float4*>(&bytes); };
     if (own < 3) odd[own] = 1;
     vectors()[own] = sycl::float4(static_cast<float>(own));
     sycl::group_barrier(item.get_group());
     out[item.get_global_id(0)] = sycl::dot(vectors()[own ^ 1], sycl::float4(static_cast<float>(odd[own % 3])));
   }).wait_and_throw();
  for (int i = 0; i < 3 * items; ++i) EXPECT_EQ(results[i], static_cast<float>(4 * (i % items ^ 1)));
}

DEVICE_TEST(work_group_static, counts_towards_the_limit_of_each_kernel_that_uses_it) {
  const std::size_t limit = q.get_device().get_info<sycl::info::device::local_mem_size>();
  auto results = make_shared_vector<int>(q, 3UL * items);
  const auto launch = [&](std::size_t more_bytes) {
    const syclex::launch_config config{three_groups, properties{syclex::work_group_scratch_size{more_bytes}}};
    syclex::nd_launch(q, config, [out = results.data()](sycl::nd_item<1> item) {
      holder::member[item.get_local_id(0)] = static_cast<int>(item.get_global_id(0));
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0)] = holder::member[item.get_local_id(0) ^ 1];
    });
    q.wait_and_throw();
  };
  launch(0);
  for (int i = 0; i < 3 * items; ++i) EXPECT_EQ(results[i], i ^ 1);
  EXPECT_TRUE(throws(errc::memory_allocation, "more of its own", [&] { launch(limit - sizeof(int)); }));
}

DEVICE_TEST(work_group_scratch_memory, is_apart_from_other_local_memory) {
  for (const std::size_t accessor_size : {33, 100}) {
    auto results = make_shared_vector<int>(q, 3UL * items);
    q.submit([&](sycl::handler& h) {
       const sycl::local_accessor<int> memory(accessor_size, h);
       const properties list{syclex::work_group_scratch_size{items * sizeof(int)}};
       h.parallel_for(three_groups, list, [=, out = results.data()](sycl::nd_item<1> item) {
         const int own = static_cast<int>(item.get_local_id(0));
         const std::size_t last = accessor_size - 1;
         static_cast<int*>(syclex::get_work_group_scratch_memory())[own] = static_cast<int>(item.get_global_id(0));
         memory[last - own] = 1000;
         holder::member[own] = 10'000;
         sycl::group_barrier(item.get_group());
         const int* const scratch = static_cast<int*>(syclex::get_work_group_scratch_memory());
         out[item.get_global_id(0)] = scratch[own ^ 1] + memory[last - (own ^ 1)] + holder::member[own ^ 1];
       });
     }).wait_and_throw();
    for (int i = 0; i < 3 * items; ++i) EXPECT_EQ(results[i], 11'000 + (i ^ 1));
  }
}

struct scratch_user {
  void operator()(sycl::nd_item<1> item) const {
    auto* const scratch = static_cast<volatile char*>(syclex::get_work_group_scratch_memory());
    if (item.get_local_id(0) == 0) scratch[bytes - 1] = 7;
    sycl::group_barrier(item.get_group());
    out[item.get_global_id(0)] = scratch[bytes - 1];
  }
  auto get(syclex::properties_tag /*tag*/) const { return properties{syclex::work_group_scratch_size{bytes}}; }

  std::size_t bytes;
  char* out;
};

DEVICE_TEST(work_group_scratch_memory, needs_a_size_that_fits) {
  const std::size_t limit = q.get_device().get_info<sycl::info::device::local_mem_size>();
  auto results = make_shared_vector<char>(q, 3UL * items);
  char* const out = results.data();
  q.parallel_for(three_groups, scratch_user{limit / 2, out}).wait_and_throw();
  EXPECT_EQ(results.back(), 7);
  EXPECT_TRUE(throws(errc::memory_allocation, "bytes of local memory",
                     [&] { q.parallel_for(three_groups, scratch_user{limit + 1, out}); }));
  EXPECT_TRUE(throws(errc::memory_allocation, "work_group_scratch_size", [&] {
    q.parallel_for(three_groups, [=](sycl::nd_item<1> item) { scratch_user{1, out}(item); });
  }));
}

/// Launches with an automatic local size, checks that each work-item runs once, and returns the size chosen.
template <typename Properties> sycl::range<2> chosen_size(sycl::queue& q, sycl::range<2> global, Properties list) {
  auto counts = make_shared_vector<int>(q, global.size());
  auto sizes = make_shared_vector<sycl::range<2>>(q, 1);
  q.parallel_for(sycl::nd_range<2>(global, syclex::auto_range<2>()), list,
                 [count = counts.data(), size = sizes.data()](sycl::nd_item<2> item) {
                   ++count[item.get_global_linear_id()];
                   if (item.get_global_linear_id() == 0) *size = item.get_local_range();
                 })
      .wait_and_throw();
  EXPECT_EQ(std::ranges::count(counts, 1), std::ssize(counts));
  return sizes[0];
}

DEVICE_TEST(auto_range, divides_the_range_within_the_kernels_limits) {
  EXPECT_EQ(chosen_size(q, {12, 64}, properties{}), sycl::range(4, 64));
  EXPECT_EQ(chosen_size(q, {7, 1009}, properties{}), sycl::range(7, 1));
  chosen_size(q, {0, 5}, properties{});
  EXPECT_EQ(chosen_size(q, {12, 64}, properties{syclex::work_group_size<3, 2>}), sycl::range(3, 2));
  const properties limited{syclex::max_work_group_size<12, 4>, syclex::max_linear_work_group_size<25>};
  EXPECT_EQ(chosen_size(q, {12, 64}, limited), sycl::range(6, 4));
}

DEVICE_TEST(auto_range, serves_a_reduction) {
  auto sum = make_shared_vector<int>(q, 1);
  for (const std::size_t count : {3000, 0}) {
    q.parallel_for(sycl::nd_range<1>(count, syclex::auto_range<1>()),
                   sycl::reduction(sum.data(), sycl::plus(), sycl::property::reduction::initialize_to_identity()),
                   [](sycl::nd_item<1>, auto& total) { total += 2; })
        .wait_and_throw();
    EXPECT_EQ(sum[0], 2 * static_cast<int>(count));
  }
}

} // namespace
