// Group functions and algorithms against the standard library, for whole and partial sub-groups.

#include "support/affine_map.hpp"
#include "support/device_test.hpp"

#include <algorithm>
#include <numeric>

using falx::test::affine_map;
using falx::test::compose;
using falx::test::make_shared_vector;

namespace {

static_assert(sycl::known_identity_v<sycl::bit_and<>, unsigned char> == 255);
static_assert(sycl::known_identity_v<sycl::maximum<float>, float> == -std::numeric_limits<float>::infinity());
static_assert(sycl::known_identity_v<std::multiplies<>, sycl::half> == 1);
static_assert(!sycl::has_known_identity_v<sycl::bit_or<>, float> && !sycl::has_known_identity_v<compose, affine_map>);

constexpr affine_map start{3, 5};
constexpr std::size_t groups = 2;

/// What one work-item got from its group, and where that group lies among all work-items.
struct outcome {
  std::size_t first;
  std::size_t size;
  affine_map total, inclusive, exclusive, broadcast;
  std::int64_t sum;
  short least_before;
  bool any, all, none;
};

short small_number(std::size_t n) { return static_cast<short>(affine_map::numbered(n).shift >> 20); }

template <typename Group> outcome work_together(Group group, std::size_t n) {
  outcome got{};
  got.first = n - group.get_local_linear_id();
  got.size = group.get_local_linear_range();
  const affine_map own = affine_map::numbered(n);
  // Twice through one call, which must not disturb work-items that are still reading the first result.
  got.total = own;
  for (std::size_t round = 0; round < groups; ++round)
    got.total = sycl::reduce_over_group(group, got.total, start, compose());
  got.inclusive = sycl::inclusive_scan_over_group(group, own, compose());
  got.exclusive = sycl::exclusive_scan_over_group(group, own, start, compose());
  got.broadcast = sycl::group_broadcast(group, own, group.get_local_linear_range() / 2);
  got.sum = sycl::reduce_over_group(group, static_cast<std::int64_t>(n) << 33, sycl::plus<>());
  got.least_before = sycl::exclusive_scan_over_group(group, small_number(n), sycl::minimum<>());
  got.any = sycl::any_of_group(group, n % 37 == 36);
  got.all = sycl::all_of_group(group, n, [](std::size_t x) { return x != 40; });
  got.none = sycl::none_of_group(group, false);
  return got;
}

void check(const outcome& got, std::size_t n) {
  const std::size_t end = got.first + got.size;
  affine_map before = start;
  affine_map inclusive{1, 0};
  affine_map total = start;
  short least = std::numeric_limits<short>::max();
  for (std::size_t i = got.first; i < end; ++i) {
    const affine_map map = affine_map::numbered(i);
    total = compose()(total, map);
    if (i <= n) inclusive = compose()(inclusive, map);
    if (i < n) before = compose()(before, map);
    if (i < n) least = std::min(least, small_number(i));
  }
  affine_map second_total = start;
  for (std::size_t i = 0; i < got.size; ++i) second_total = compose()(second_total, total);

  ASSERT_EQ(got.total, second_total);
  ASSERT_EQ(got.inclusive, inclusive);
  ASSERT_EQ(got.exclusive, before);
  ASSERT_EQ(got.broadcast, affine_map::numbered(got.first + got.size / 2));
  ASSERT_EQ(got.sum, static_cast<std::int64_t>((got.first + end - 1) * got.size / 2) << 33);
  ASSERT_EQ(got.least_before, least);
  ASSERT_EQ(got.any, end / 37 != got.first / 37);
  ASSERT_EQ(got.all, got.first > 40 || end <= 40);
  ASSERT_TRUE(got.none);
}

/// The last has more sub-groups, on most devices, than local memory has room for at once.
std::vector<std::size_t> group_sizes(const sycl::queue& q) {
  const std::size_t most = q.get_device().get_info<sycl::info::device::max_work_group_size>();
  return {1, 7, 64, 75, std::min<std::size_t>(most, q.get_device().is_cpu() ? 1100 : 256)};
}

} // namespace

DEVICE_TEST(group_algorithms, keep_the_order_of_operands_in_groups_of_any_size) {
  for (const std::size_t size : group_sizes(q)) {
    auto outcomes = make_shared_vector<outcome>(q, 2 * groups * size);
    outcome* const out = outcomes.data();
    q.parallel_for(sycl::nd_range<1>(groups * size, size), [=](sycl::nd_item<1> item) {
       const std::size_t n = item.get_global_id(0);
       out[2 * n] = work_together(item.get_group(), n);
       out[2 * n + 1] = work_together(item.get_sub_group(), n);
     }).wait();
    for (std::size_t i = 0; i < outcomes.size(); ++i)
      ASSERT_NO_FATAL_FAILURE(check(outcomes[i], i / 2))
          << (i % 2 == 0 ? "group" : "sub-group") << " of item " << i / 2 << " of " << size;
  }
}

// Some OpenCL drivers do these themselves.
DEVICE_TEST(group_algorithms, sums_and_extremes_of_plain_numbers_heed_their_signs) {
  struct results {
    int first_lane, least, sum_before;
    std::uint64_t greatest_so_far;
    float greatest, sum_so_far;
  };
  constexpr int size = 75;
  auto all = make_shared_vector<results>(q, size);
  const auto number = [](int i) { return i * 37 % size - 40; };
  q.parallel_for(sycl::nd_range<2>({5, 15}, {5, 15}), [=, out = all.data()](sycl::nd_item<2> item) {
     const int i = item.get_local_linear_id();
     const int x = number(i);
     out[i] = {i - static_cast<int>(item.get_sub_group().get_local_linear_id()),
               sycl::reduce_over_group(item.get_group(), x, sycl::minimum<>()),
               sycl::exclusive_scan_over_group(item.get_group(), x, 9, sycl::plus<>()),
               sycl::inclusive_scan_over_group(item.get_group(), static_cast<std::uint64_t>(x), sycl::maximum<>()),
               sycl::reduce_over_group(item.get_group(), x - 50.5F, sycl::maximum<>()),
               sycl::inclusive_scan_over_group(item.get_sub_group(), x / 2.0F, sycl::plus<>())};
   }).wait();
  results wanted{.least = -40, .sum_before = 9, .greatest = 34 - 50.5F};
  for (int i = 0; i < size; wanted.sum_before += number(i++)) {
    wanted.greatest_so_far = std::max<std::uint64_t>(wanted.greatest_so_far, number(i));
    wanted.sum_so_far = (all[i].first_lane == i ? 0 : wanted.sum_so_far) + number(i) / 2.0F;
    const auto fields = [](const results& r) {
      return std::tie(r.least, r.sum_before, r.greatest_so_far, r.greatest, r.sum_so_far);
    };
    ASSERT_EQ(fields(all[i]), fields(wanted)) << "item " << i;
  }
}

DEVICE_TEST(group_algorithms, joint_forms_cover_ranges_shorter_and_longer_than_the_group) {
  struct totals {
    affine_map composed;
    std::uint32_t sum;
    bool has_nine;
  };
  for (const std::size_t count : {0, 5, 20, 333}) {
    auto maps = make_shared_vector<affine_map>(q, count);
    auto numbers = make_shared_vector<std::uint32_t>(q, count);
    auto results = make_shared_vector<totals>(q, 20);
    for (std::size_t i = 0; i < count; ++i) maps[i] = affine_map::numbered(i);
    std::iota(numbers.begin(), numbers.end(), 0);
    const affine_map composed = std::accumulate(maps.begin(), maps.end(), start, compose());
    auto scanned_maps = maps;
    auto scanned_numbers = numbers;
    std::partial_sum(maps.begin(), maps.end(), scanned_maps.begin(), compose());
    std::exclusive_scan(numbers.begin(), numbers.end(), scanned_numbers.begin(), 0U);

    q.parallel_for(sycl::nd_range<2>({4, 5}, {4, 5}), [=, m = maps.data(), n = numbers.data(),
                                                       out = results.data()](sycl::nd_item<2> item) {
       const sycl::group<2> group = item.get_group();
       out[item.get_local_linear_id()] = {
           sycl::joint_reduce(group, m, m + count, start, compose()),
           sycl::joint_reduce(group, n, n + count, sycl::plus<>()),
           sycl::joint_any_of(group, n, n + count, [](std::uint32_t x) { return x == 9; })};
       sycl::joint_inclusive_scan(group, m, m + count, m, compose());
       sycl::joint_exclusive_scan(group, n, n + count, n, sycl::plus<>());
     }).wait();

    for (const totals& got : results) {
      ASSERT_EQ(got.composed, composed) << count;
      ASSERT_EQ(got.sum, count * (count - 1) / 2) << count;
      ASSERT_EQ(got.has_nine, count > 9) << count;
    }
    EXPECT_EQ(maps, scanned_maps);
    EXPECT_EQ(numbers, scanned_numbers);
  }
}

DEVICE_TEST(sub_groups, pass_values_of_any_size_between_lanes) {
  struct padded {
    char tag;
    std::int64_t number;
    short tail[3];
  };
  auto failures = make_shared_vector<int>(q, 128, -1);
  q.parallel_for(sycl::nd_range<1>(128, 64), [out = failures.data()](sycl::nd_item<1> item) {
     const sycl::sub_group lanes = item.get_sub_group();
     const auto lane = static_cast<int>(lanes.get_local_linear_id());
     const auto size = static_cast<int>(lanes.get_local_linear_range());
     const padded own{static_cast<char>(lane), -lane, {0, 0, static_cast<short>(lane)}};
     const padded mirrored = sycl::select_from_group(lanes, own, size - 1 - lane);
     auto thirds = sycl::ext::oneapi::group_ballot(lanes, lane % 3 == 0);
     const auto pair = sycl::reduce_over_group(lanes, sycl::float2(lane, -lane), sycl::maximum<>());
     const bool checks[] = {mirrored.tag == size - 1 - lane && mirrored.number == -mirrored.tag &&
                                mirrored.tail[2] == mirrored.tag,
                            sycl::shift_group_left(lanes, lane, 2) == (lane + 2 < size ? lane + 2 : lane),
                            sycl::shift_group_right(lanes, static_cast<char>(lane)) == std::max(lane - 1, 0),
                            sycl::permute_group_by_xor(lanes, 0.5F * lane, size - 1) == 0.5F * (size - 1 - lane),
                            thirds.count() == (size + 2U) / 3 && thirds[lane] == (lane % 3 == 0) &&
                                thirds.find_high() == (size - 1) / 3 * 3,
                            (thirds | ~thirds).all() && (thirds << 1 & thirds).none(),
                            pair.x() == size - 1 && pair.y() == 0};
     int failed = 0;
     for (const bool passed : checks) failed = 2 * failed + !passed;
     out[item.get_global_id(0)] = failed;
   }).wait();
  EXPECT_EQ(failures, make_shared_vector<int>(q, 128, 0));
}

DEVICE_TEST(opportunistic_groups, hand_out_distinct_places_within_a_branch) {
  constexpr int items = 192;
  auto places = make_shared_vector<int>(q, items + 1, 0);
  q.parallel_for(sycl::nd_range<1>(items, 64), [out = places.data()](sycl::nd_item<1> item) {
     if (item.get_global_id(0) % 3 != 0) return;
     const auto together = sycl::ext::oneapi::experimental::this_kernel::get_opportunistic_group();
     const int count = sycl::reduce_over_group(together, 1, sycl::plus<>());
     int first = 0;
     if (together.leader())
       first =
           sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(out[items]).fetch_add(count);
     sycl::group_barrier(together);
     out[sycl::group_broadcast(together, first) + sycl::exclusive_scan_over_group(together, 1, sycl::plus<>())] +=
         sycl::all_of_group(together, sycl::select_from_group(together, count, 0) == count);
   }).wait();
  EXPECT_EQ(places[items], items / 3);
  for (int i = 0; i < items; ++i) ASSERT_EQ(places[i], i < items / 3) << i;
}
