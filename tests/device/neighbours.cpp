// Memory that neighbouring work-items share, where only some of them are active or where they take turns.

#include "support/device_test.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace {

using falx::test::make_shared_vector;
using sycl::nd_item;

constexpr int group_size = 64;

template <typename T>
using group_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;

/// Runs one group, whose work-items each return a number. The local memory starts as zero.
template <typename Work> std::vector<int> results_of(sycl::queue& q, Work work) {
  auto results = make_shared_vector<int>(q, group_size);
  q.submit([&](sycl::handler& h) {
     const sycl::local_accessor<int> local(group_size, h);
     h.parallel_for(sycl::nd_range<1>(group_size, group_size), [=, out = results.data()](nd_item<1> it) {
       const int id = static_cast<int>(it.get_local_id(0));
       local[id] = 0;
       sycl::group_barrier(it.get_group());
       out[id] = work(it, id, &local[0]);
     });
   }).wait();
  return {results.begin(), results.end()};
}

DEVICE_TEST(neighbours, one_work_item_stores_its_own_value_beside_a_common_one) {
  struct finding {
    int where;
    int wanted;
    int found;
  };
  auto result = make_shared_vector<finding>(q, 1);
  q.parallel_for(sycl::range(100), [out = result.data(), wanted = 37 + result[0].found](std::size_t i) {
     if (i % 50 == static_cast<std::size_t>(wanted) && i > 50) *out = {static_cast<int>(i), wanted, 1};
   }).wait();
  EXPECT_EQ(result[0].where, 87);
  EXPECT_EQ(result[0].wanted, 37);
  EXPECT_EQ(result[0].found, 1);
}

DEVICE_TEST(neighbours, a_reduction_finds_the_place_of_the_least) {
  struct least {
    int value;
    int index;
  };
  auto result = make_shared_vector<least>(q, 1, {1000, -1});
  const auto lesser = [](least a, least b) { return b.value < a.value ? b : a; };
  q.parallel_for(sycl::nd_range<1>(256, 64), sycl::reduction(result.data(), least{1000, -1}, lesser),
                 [](nd_item<1> it, auto& best) {
                   const int index = static_cast<int>(it.get_global_id(0));
                   best.combine({5 + sycl::abs(index - 171), index});
                 })
      .wait();
  EXPECT_EQ(result[0].value, 5);
  EXPECT_EQ(result[0].index, 171);
}

DEVICE_TEST(neighbours, a_local_counters_slots_outlive_a_barrier) {
  auto slots = results_of(q, [](nd_item<1> it, int, int* local) {
    const int slot = group_atomic<int>(local[0]).fetch_sub(1);
    sycl::group_barrier(it.get_group());
    return slot + group_size - 1;
  });
  std::ranges::sort(slots);
  std::vector<int> each(group_size);
  std::iota(each.begin(), each.end(), 0);
  EXPECT_EQ(slots, each);
}

DEVICE_TEST(neighbours, an_election_for_each_lane_has_one_winner) {
  auto lanes = make_shared_vector<int>(q, 1);
  const auto wins = results_of(q, [lanes = lanes.data()](nd_item<1> it, int id, int* local) {
    const sycl::sub_group own = it.get_sub_group();
    if (id == 0) *lanes = static_cast<int>(own.get_local_linear_range());
    const int before = group_atomic<int>(local[own.get_local_linear_id()]).fetch_or(1);
    sycl::group_barrier(it.get_group());
    return 1 - before;
  });
  EXPECT_EQ(std::ranges::count(wins, 1), lanes[0]);
}

DEVICE_TEST(neighbours, the_leader_keeps_what_it_read_before_it_wrote) {
  auto results = make_shared_vector<int>(q, group_size);
  q.parallel_for(sycl::nd_range<1>(group_size, group_size), [out = results.data()](nd_item<1> it) {
     int& word = *sycl::ext::oneapi::group_local_memory<int>(it.get_group(), 11);
     const bool leads = it.get_group().leader();
     // The optimiser may load this in every work-item.
     const int seen = leads ? word : 0;
     out[it.get_local_id(0)] = seen;
     if (leads) word = 22;
     sycl::group_barrier(it.get_group());
     out[it.get_local_id(0)] += seen + word;
   }).wait();
  EXPECT_EQ(results[0], 44);
  EXPECT_EQ(results[group_size - 1], 22);
}

DEVICE_TEST(neighbours, local_memory_changes_its_type_at_a_barrier) {
  const auto results = results_of(q, [](nd_item<1> it, int id, int* local) {
    int sum = 0;
    for (int round = 0; round < 3; ++round) {
      new (local + id) float(static_cast<float>(1 << round));
      sycl::group_barrier(it.get_group());
      sum += static_cast<int>(*reinterpret_cast<float*>(local));
      sycl::group_barrier(it.get_group());
      new (local + id) int(10);
      sycl::group_barrier(it.get_group());
      sum += local[0];
      sycl::group_barrier(it.get_group());
    }
    return sum;
  });
  EXPECT_EQ(results, std::vector(group_size, 37));
}

DEVICE_TEST(neighbours, a_sub_groups_functions_order_its_accesses) {
  const auto results = results_of(q, [](nd_item<1> it, int id, int* local) {
    const sycl::sub_group lanes = it.get_sub_group();
    int* own = local + id;
    int seen = 0;
    // Each work-item writes its own word, and then its left neighbour overwrites it.
    const auto pass = [&](int mark, auto meet) {
      own[0] = 0;
      meet();
      if (lanes.get_local_linear_id() + 1 != lanes.get_local_linear_range()) own[1] = mark;
      meet();
      seen += lanes.leader() ? mark : own[0];
    };
    pass(1, [&] { sycl::group_broadcast(lanes, id); });
    pass(2, [&] { sycl::any_of_group(lanes, id == 1); });
    pass(4, [&] { sycl::shift_group_left(lanes, id); });
    pass(8, [&] { sycl::reduce_over_group(lanes, id, sycl::plus<>()); });
    pass(16, [&] { sycl::exclusive_scan_over_group(lanes, id, sycl::plus<>()); });
    return seen;
  });
  EXPECT_EQ(results, std::vector(group_size, 31));
}

DEVICE_TEST(neighbours, joint_algorithms_see_what_was_written_just_before) {
  const auto results = results_of(q, [](nd_item<1> it, int id, int* local) {
    int* const end = local + group_size;
    end[-1 - id] = 2;
    const int sum = sycl::joint_reduce(it.get_group(), local, end, sycl::plus<>());
    end[-1 - id] = 3;
    const bool all = sycl::joint_all_of(it.get_group(), local, end, [](int x) { return x == 3; });
    end[-1 - id] = 5;
    sycl::joint_inclusive_scan(it.get_group(), local, end, local, sycl::plus<>());
    return sum + all + local[id] / (id + 1);
  });
  EXPECT_EQ(results, std::vector(group_size, 2 * group_size + 1 + 5));
}

DEVICE_TEST(neighbours, restrict_does_not_reach_across_a_barrier) {
  const auto results = results_of(q, [](nd_item<1> it, int id, int* __restrict__ local) {
    int* own = local + id;
    own[0] = 4;
    sycl::group_barrier(it.get_group());
    if (id != 0) own[-1] = 6;
    sycl::group_barrier(it.get_group());
    return own[0];
  });
  EXPECT_EQ(std::ranges::count(results, 6), group_size - 1);
}

template <std::size_t Bytes> void expect_shared_index(sycl::queue& q) {
  auto packed = make_shared_vector<unsigned char>(q, 4 * Bytes);
  auto table = make_shared_vector<int>(q, 8);
  auto results = make_shared_vector<int>(q, 400);
  for (std::size_t i = 0; i < 4; ++i) packed[i * Bytes] = 7 - i;
  std::iota(table.begin(), table.end(), 100);
  q.parallel_for(sycl::range(400), [bytes = packed.data(), in = table.data(), out = results.data()](std::size_t i) {
     if (i % 4 == 0) return;
     std::uint64_t index = 0;
     std::memcpy(&index, bytes + i / 100 * Bytes, Bytes);
     out[i] = in[index];
   }).wait();
  for (int i = 0; i < 400; ++i) ASSERT_EQ(results[i], i % 4 == 0 ? 0 : 107 - i / 100) << Bytes << " bytes, item " << i;
}

DEVICE_TEST(neighbours, an_index_of_odd_width_is_read_under_a_branch) {
  expect_shared_index<3>(q);
  expect_shared_index<5>(q);
  expect_shared_index<7>(q);
}

DEVICE_TEST(neighbours, only_the_active_work_items_addresses_are_aligned) {
  struct alignas(64) line {
    float first;
  };
  auto lines = make_shared_vector<line>(q, 8);
  q.parallel_for(sycl::range(100), [floats = &lines[0].first](std::size_t i) {
     if ((i + 3) % 16 == 0) reinterpret_cast<line*>(floats + i + 3)->first += static_cast<float>(i);
   }).wait();
  for (int i = 1; i <= 6; ++i) EXPECT_EQ(lines[i].first, 16.F * i - 3);
}

/// Enough arithmetic that a driver for a CPU finds a kernel worth vectorising.
unsigned scrambled(unsigned word) {
#pragma unroll
  for (int round = 0; round < 12; ++round) word = (word ^ word >> 7) * 0x9e3779b1;
  return word;
}

DEVICE_TEST(neighbours, have_their_own_private_arrays) {
  const auto compute = [](unsigned word, std::size_t size) {
    // A driver that knows the group's size removes this loop, and may then vectorise across work-items.
    for (std::size_t left = size / group_size; left != 0; --left) word = word * word + 1;
    word = scrambled(word);
    const unsigned choices[4] = {word, word * 3, word ^ 5, word * word};
    return choices[word & 3];
  };
  auto words = make_shared_vector<unsigned>(q, 4 * group_size);
  q.parallel_for(sycl::nd_range<1>(words.size(), group_size), [=, out = words.data()](nd_item<1> it) {
     out[it.get_global_id(0)] = compute(it.get_global_id(0), it.get_local_range(0));
   }).wait();
  for (unsigned i = 0; i < words.size(); ++i) ASSERT_EQ(words[i], compute(i, group_size)) << i;
}

DEVICE_TEST(neighbours, some_read_at_a_quotient_that_all_share) {
  constexpr std::size_t items = 4 * group_size;
  auto table = make_shared_vector<unsigned>(q, 2 * items);
  std::iota(table.begin(), table.end(), 5U);
  const auto compute = [in = table.data(), length = table.size(), parts = table[0]](std::size_t i) {
    const unsigned word = scrambled(in[i]);
    return (word & 64) != 0 ? word + in[i + length / parts] : word;
  };
  auto words = make_shared_vector<unsigned>(q, items);
  q.parallel_for(sycl::nd_range<1>(items, group_size), [=, out = words.data()](nd_item<1> it) {
     out[it.get_global_id(0)] = compute(it.get_global_id(0));
   }).wait();
  for (std::size_t i = 0; i < items; ++i) ASSERT_EQ(words[i], compute(i)) << i;
}

DEVICE_TEST(neighbours, one_work_item_in_sixteen_stores_one_byte) {
  auto bytes = make_shared_vector<std::uint8_t>(q, group_size, 9);
  results_of(q, [out = bytes.data()](nd_item<1> it, int id, int* local) {
    const std::size_t own = it.get_local_id(0);
    const int word = local[own] / 3 + id + 0x1020300;
    if (own % 16 == 0) out[own] = static_cast<std::uint8_t>(word);
    return word;
  });
  for (int i = 0; i < group_size; ++i) ASSERT_EQ(bytes[i], i % 16 == 0 ? i : 9) << i;
}

DEVICE_TEST(neighbours, a_distance_from_the_groups_middle_is_clamped) {
  const auto results = results_of(q, [](nd_item<1> it, int id, int*) {
    return std::max(static_cast<int>(static_cast<std::int16_t>(it.get_local_range(0) - 32)) - id, 0);
  });
  for (int i = 0; i < group_size; ++i) ASSERT_EQ(results[i], std::max(32 - i, 0)) << i;
}

DEVICE_TEST(neighbours, atomic_sums_of_reals_happen_one_at_a_time) {
  // Each 1 is lost against 2^24, but two together would not be.
  constexpr float large = 0x1p24F;
  auto values = make_shared_vector<float>(q, 1 + group_size, large);
  q.parallel_for(sycl::range(group_size), [data = values.data()](std::size_t i) {
     data[1 + i] = sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*data).fetch_add(1);
   }).wait();
  for (const float each : values) ASSERT_EQ(each, large);
}

DEVICE_TEST(neighbours, local_memory_is_as_aligned_as_its_type) {
  struct alignas(1024) page {
    int word;
  };
  if (!q.get_device().is_cpu() || q.get_backend() == sycl::backend::opencl) GTEST_SKIP() << "the driver places it";
  const auto results = results_of(q, [](nd_item<1> it, int id, int* local) {
    page* own = sycl::ext::oneapi::group_local_memory<page>(it.get_group(), page{9}).get();
    local[id] = 1;
    sycl::group_barrier(it.get_group());
    const volatile auto address = reinterpret_cast<std::uintptr_t>(own);
    return static_cast<int>(address % alignof(page)) + own->word;
  });
  EXPECT_EQ(results, std::vector(group_size, 9));
}

} // namespace
