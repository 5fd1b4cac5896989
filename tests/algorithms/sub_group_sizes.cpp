// The GPU forms of the algorithms, in sub-groups of FALX_DETAIL_TILE_LANES: 16 as on Intel's GPUs, or 64 as on AMD's.
// The device suite runs them in each device's usual size.

#include "support/algorithm_trials.hpp"

#include "support/affine_map.hpp"

#include <numeric>

namespace algorithms = falx::algorithms;
using namespace falx::test;

namespace {

/// Calls `check(trial)` for part of a tile, and for more tiles than a sub-group looks back over at once.
template <typename Check> void by_tiles(sycl::queue& q, const Check& check) {
  const auto sizes = q.get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (std::ranges::count(sizes, FALX_DETAIL_TILE_LANES) == 0) GTEST_SKIP() << "the device has no such sub-groups";
  falx::detail::host_uses_tiles = true;
  falx::detail::device_work work(q);
  ASSERT_TRUE(falx::detail::suits_tiles(work));
  for (const std::size_t size : {2, 77, 7297, 140001}) {
    SCOPED_TRACE(size);
    trial next(q, size, number_from_environment("FALX_TEST_SEED"));
    check(next);
  }
}

} // namespace

DEVICE_TEST(tiles, reduce_and_scan_keep_the_order_of_operands) {
  if (!has_independent_sub_groups(q)) GTEST_SKIP() << "PoCL's sub-groups cannot take different paths";
  by_tiles(q, [&](trial& t) {
    const affine_map start{3, 5};
    auto maps = t.vector_of(affine_map::numbered);
    affine_map* const first = maps.data();
    auto wanted = maps;
    std::inclusive_scan(maps.begin(), maps.end(), wanted.begin(), compose(), start);
    EXPECT_EQ(algorithms::reduce(q, first, first + t.size, start, compose()).get(), wanted.back());
    algorithms::inclusive_scan(q, first, first + t.size, first, compose(), start);
    EXPECT_TRUE(same_elements(maps, wanted));
  });
}

// A radix sort of two passes is right only if each pass is stable.
DEVICE_TEST(tiles, radix_sort_ranks_equal_digits_in_lane_order) {
  using order = falx::detail::radix_order<std::uint16_t, false>;
  using tile = falx::detail::onesweep_tile<order, falx::detail::radix_shape, std::uint16_t, falx::detail::no_value>;
  by_tiles(q, [&](trial& t) {
    ASSERT_TRUE(tile::fits(q.get_device()));
    auto keys = t.vector_of([](std::uint64_t r) { return static_cast<std::uint16_t>(r % 3 == 0 ? r & 0x303 : r); });
    auto wanted = keys;
    std::ranges::sort(wanted);
    algorithms::sort(q, keys.data(), keys.data() + t.size);
    EXPECT_TRUE(same_elements(keys, wanted));
  });
}
