// Groups in kernels that have no nd_range, sub-groups that run in step on the CPU, and sub-groups of each size.

#include "support/affine_map.hpp"
#include "support/device_test.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace {

namespace oneapi = sycl::ext::oneapi;
using falx::test::affine_map;
using falx::test::compose;
using falx::test::make_shared_vector;
using sycl::memory_order;

/// Returns a bit for each check that failed.
unsigned failures_of(std::initializer_list<bool> checks) {
  unsigned failed = 0;
  for (const bool passed : checks) failed = 2 * failed + (passed ? 0 : 1);
  return failed;
}

/// Library code, which does not know how the kernel was launched.
unsigned check_groups_of_one(sycl::id<3> index, sycl::range<3> extent, int x) {
  const sycl::nd_item<3> item = oneapi::this_work_item::get_nd_item<3>();
  const sycl::group<3> group = oneapi::this_work_item::get_work_group<3>();
  const sycl::sub_group lanes = oneapi::this_work_item::get_sub_group();
  sycl::group_barrier(group);
  sycl::group_barrier(lanes);
  return failures_of(
      {item.get_global_id() == index && item.get_global_range() == extent,
       group.get_group_id() == index && group.get_group_range() == extent,
       item.get_local_linear_id() == 0 && item.get_local_range().size() == 1,
       lanes.leader() && lanes.get_group_linear_id() == 0 && lanes.get_group_linear_range() == 1,
       lanes.get_local_linear_range() == 1 && lanes.get_max_local_range()[0] == 1,
       sycl::khr::this_nd_item<3>().get_global_id() == index && sycl::khr::this_group<3>() == group,
       sycl::khr::this_sub_group().leader(), oneapi::group_ballot(lanes, x % 2 != 0).all() == (x % 2 != 0),
       sycl::group_broadcast(group, x) == x && sycl::shift_group_left(lanes, x) == x,
       sycl::reduce_over_group(group, x, sycl::plus<>()) == x,
       sycl::exclusive_scan_over_group(group, x, 5, sycl::plus<>()) == 5,
       sycl::inclusive_scan_over_group(lanes, x, sycl::bit_xor<>()) == x, sycl::any_of_group(group, x > 3) == (x > 3)});
}

/// Runs one work-group on the CPU with zeroed local memory, and returns what each work-item returns.
template <typename Body> std::vector<int> run_in_step(sycl::queue& q, std::size_t items, Body body) {
  auto results = make_shared_vector<int>(q, items);
  q.submit([&, out = results.data()](sycl::handler& h) {
     const sycl::local_accessor<int> memory(2 * items, h);
     h.parallel_for(sycl::nd_range<1>(items, items), [=](sycl::nd_item<1> item) {
       const std::size_t me = item.get_local_id(0);
       memory[me] = memory[items + me] = 0;
       sycl::group_barrier(item.get_group());
       out[me] = body(item, &memory[me / 32 * 64]);
     });
   }).wait();
  return {results.begin(), results.end()};
}

int lane_of(sycl::nd_item<1> item) { return static_cast<int>(item.get_sub_group().get_local_linear_id()); }

__attribute__((noinline)) int scan_as_old_cuda_does(volatile int* own) {
  own[0] = 1;
  for (int distance = 1; distance < 32; distance *= 2) own[0] = own[0] + own[-distance];
  return own[0];
}

/// Returns a bit for each of `size` numbers, starting at `first`, that is a multiple of 3.
std::uint64_t thirds(unsigned first, unsigned size) {
  std::uint64_t bits = 0;
  for (unsigned i = 0; i < size; ++i) bits |= std::uint64_t{(first + i) % 3 == 0} << i;
  return bits;
}

/// In each round, the sub-groups of one warp take different branches, and loop for different times.
template <unsigned Width> void check_sub_groups_of(sycl::queue& q, sycl::range<2> local) {
  const auto sizes = q.get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (std::ranges::count(sizes, Width) == 0) GTEST_SKIP() << "the device has no sub-groups of " << Width;
  // PoCL needs all sub-groups to reach the same operations.
  const bool may_diverge = q.get_backend() != sycl::backend::opencl;
  const auto items = static_cast<unsigned>(local.size());
  auto failures = make_shared_vector<unsigned>(q, items, ~0U);
  q.submit([&, out = failures.data()](sycl::handler& h) {
     const sycl::local_accessor<unsigned> memory(items, h);
     h.parallel_for(sycl::nd_range<2>(local, local), [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(Width)]] {
       const sycl::sub_group g = item.get_sub_group();
       const auto me = static_cast<unsigned>(item.get_local_linear_id());
       const unsigned lane = me % Width;
       const unsigned first = me - lane;
       const unsigned size = std::min(Width, items - first);
       unsigned failed = failures_of({g.get_local_linear_id() == lane, g.get_group_linear_id() == me / Width,
                                      g.get_local_linear_range() == size, g.get_max_local_range()[0] == Width,
                                      g.get_group_linear_range() == (items + Width - 1) / Width});
       for (unsigned round = 0; round <= (may_diverge ? me / Width % 3 : 0); ++round) {
         memory[me] = me + round;
         sycl::group_barrier(g);
         failed |= (memory[first + size - 1 - lane] == first + size - 1 - lane + round ? 0 : 1) << 5;
         if (may_diverge && (me / Width + round) % 2 != 0) {
           failed |= (sycl::reduce_over_group(g, 1U, sycl::plus<>()) == size ? 0 : 1) << 6;
           continue;
         }
         const std::uint64_t wide = std::uint64_t{me} << 32 | me;
         const unsigned left = sycl::shift_group_left(g, me, 3);
         const unsigned right = sycl::shift_group_right(g, me, 2);
         const unsigned across = sycl::permute_group_by_xor(g, me, 5);
         std::uint64_t votes = 0;
         oneapi::group_ballot(g, me % 3 == 0).extract_bits(votes);
         affine_map prefix = affine_map::numbered(first);
         for (unsigned i = first + 1; i <= me; ++i) prefix = compose()(prefix, affine_map::numbered(i));
         failed |= failures_of({lane + 3 >= size || left == me + 3, lane < 2 || right == me - 2,
                                (lane ^ 5) >= size || across == (me ^ 5),
                                sycl::group_broadcast(g, wide, size - 1) == (first + size - 1) * 0x1'0000'0001,
                                votes == thirds(first, size),
                                sycl::any_of_group(g, me == 9) == (first <= 9 && 9 < first + size),
                                sycl::reduce_over_group(g, me, sycl::maximum<>()) == first + size - 1,
                                sycl::inclusive_scan_over_group(g, affine_map::numbered(me), compose()) == prefix})
                   << 8;
       }
       failed |= failures_of({sycl::reduce_over_group(item.get_group(), me, sycl::plus<>()) == items * (items - 1) / 2,
                              sycl::exclusive_scan_over_group(item.get_group(), 1U, sycl::bit_xor<>()) == me % 2})
                 << 16;
       out[me] = failed;
     });
   }).wait_and_throw();
  EXPECT_EQ(failures, make_shared_vector<unsigned>(q, items, 0)) << local[0] << " by " << local[1];
}

template <unsigned Width> void check_sub_groups_of(sycl::queue& q) {
  for (const sycl::range<2> local : {sycl::range<2>(1, 64), {3, 15}, {5, 102}}) {
    check_sub_groups_of<Width>(q, local);
    if (q.get_backend() == sycl::backend::opencl && local[0] == 3) break; // The driver builds each size anew.
  }
}

} // namespace

DEVICE_TEST(groups_of_one, answer_in_a_range_kernel) {
  auto failures = make_shared_vector<unsigned>(q, 5 * 37, ~0U);
  q.parallel_for(sycl::range<2>(5, 37), [out = failures.data()](sycl::item<2> item) {
     const auto x = static_cast<int>(item.get_linear_id());
     out[x] = x % 3 == 0 ? 0 : check_groups_of_one({0, item[0], item[1]}, {1, 5, 37}, x);
   }).wait_and_throw();
  EXPECT_EQ(failures, make_shared_vector<unsigned>(q, 5 * 37, 0));
}

DEVICE_TEST(groups_of_one, answer_in_a_single_task) {
  auto failures = make_shared_vector<unsigned>(q, 1, 7);
  q.single_task([out = failures.data()] {
     *out = check_groups_of_one({0, 0, 0}, {1, 1, 1}, static_cast<int>(*out));
   }).wait_and_throw();
  EXPECT_EQ(failures[0], 0U);
}

DEVICE_TEST(sub_groups, have_8_work_items_when_asked) { check_sub_groups_of<8>(q); }
DEVICE_TEST(sub_groups, have_16_work_items_when_asked) { check_sub_groups_of<16>(q); }

DEVICE_TEST(sub_groups, run_in_step_on_the_cpu_where_local_memory_is_volatile) {
  if (q.get_backend() != sycl::backend::host) GTEST_SKIP() << "only the host device promises this";
  const auto sums = run_in_step(q, 64, [](sycl::nd_item<1> item, int* memory) {
    return scan_as_old_cuda_does(memory + 32 + item.get_local_id(0) % 32);
  });
  for (int i = 0; i < 64; ++i) EXPECT_EQ(sums[i], i % 32 + 1);
}

DEVICE_TEST(sub_groups, run_in_step_on_the_cpu_after_branches_and_loops) {
  if (q.get_backend() != sycl::backend::host) GTEST_SKIP() << "only the host device promises this";
  const auto seen = run_in_step(q, 64, [](sycl::nd_item<1> item, int* memory) {
    const int lane = lane_of(item);
    memory[lane] = lane + 1;
    if (lane == 31) memory[32] = memory[memory[0]];
    // Each iteration moves the values one lane down, and lane n takes part in n of them.
    for (int round = 0; round < lane; ++round) memory[lane] = memory[(lane + 1) % 32];
    return 100 * memory[memory[0] + 31] + memory[31 - lane];
  });
  std::array<int, 32> values{};
  std::iota(values.begin(), values.end(), 1);
  for (int round = 0; round < 31; ++round)
    for (int lane = round + 1; lane < 32; ++lane) values[lane] = values[(lane + 1) % 32];
  for (int i = 0; i < 64; ++i) EXPECT_EQ(seen[i], 200 + values[31 - i % 32]) << i;
}

DEVICE_TEST(sub_groups, that_run_in_step_can_still_take_locks) {
  if (q.get_backend() != sycl::backend::host) GTEST_SKIP() << "only the host device promises this";
  const auto seen = run_in_step(q, 64, [](sycl::nd_item<1> item, int* memory) {
    const int lane = lane_of(item);
    memory[lane] = lane;
    const int mirrored = memory[31 - lane];
    const sycl::atomic_ref<int, memory_order::acq_rel, sycl::memory_scope::work_group> lock(memory[32]);
    while (lock.exchange(1) != 0) {
    }
    memory[33] += memory[lane] + 1;
    lock.store(0);
    sycl::group_barrier(item.get_sub_group());
    return 100 * memory[33] + mirrored;
  });
  for (int i = 0; i < 64; ++i) EXPECT_EQ(seen[i], 100 * 528 + 31 - i % 32) << i;
}
