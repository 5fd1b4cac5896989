// Fragments, chunks and tangles, under their present names and those of DPC++ 2025.3.

#include "support/affine_map.hpp"
#include "support/device_test.hpp"
#include "support/throws.hpp"

#include <array>
#include <bit>
#include <map>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using falx::test::affine_map;
using falx::test::compose;
using falx::test::make_shared_vector;
using sycl::aspect;
using sycl::sub_group;

static_assert(SYCL_EXT_ONEAPI_NON_UNIFORM_GROUPS == 1 && SYCL_EXT_ONEAPI_TANGLE == 1);
static_assert(syclex::is_fixed_topology_group_v<sub_group> && syclex::is_fixed_topology_group_v<sycl::group<2>>);
static_assert(syclex::is_fixed_topology_group_v<syclex::root_group<1>>);
static_assert(!syclex::is_user_constructed_group_v<sub_group> && !syclex::is_fixed_topology_group_v<int>);
template <typename... Groups>
constexpr bool are_non_uniform = ((sycl::is_group_v<Groups> && syclex::is_user_constructed_group_v<Groups> &&
                                   !syclex::is_fixed_topology_group_v<Groups>) &&
                                  ...);
static_assert(are_non_uniform<syclex::fragment<sub_group>, syclex::chunk<4, sub_group>, syclex::tangle<sub_group>,
                              syclex::ballot_group<sub_group>, syclex::opportunistic_group>);
static_assert(std::is_same_v<decltype(syclex::this_kernel::get_opportunistic_group()), syclex::fragment<sub_group>>);

/// The lanes of a sub-group, and a slot of local memory for each.
struct place {
  sub_group lanes;
  unsigned* slots;

  unsigned lane() const { return lanes.get_local_linear_id(); }
  template <typename Predicate> unsigned lanes_where(Predicate is_member) const {
    unsigned bits = 0;
    for (unsigned i = 0; i < lanes.get_local_linear_range(); ++i) bits |= (is_member(i) ? 1U : 0U) << i;
    return bits;
  }
};

unsigned failures_of(std::initializer_list<bool> checks) {
  unsigned failed = 0;
  for (const bool passed : checks) failed = 2 * failed + (passed ? 0 : 1);
  return failed;
}

unsigned nth_lane(unsigned members, unsigned rank) {
  for (; rank != 0; --rank) members &= members - 1;
  return std::countr_zero(members);
}

/// Checks that the group is the given part of its parent, and has the given lanes.
template <typename Group> unsigned check_shape(Group g, place at, unsigned members, unsigned index, unsigned parts) {
  const unsigned rank = std::popcount(members & ((1U << at.lane()) - 1));
  const unsigned size = std::popcount(members);
  return failures_of({g.get_group_id()[0] == index, g.get_group_range()[0] == parts, g.get_local_id()[0] == rank,
                      g.get_local_range()[0] == size, g.leader() == (rank == 0),
                      sycl::group_broadcast(g, at.lane(), size - 1) == nth_lane(members, size - 1)});
}

template <typename Group> unsigned check_algorithms(Group g, place at, unsigned members) {
  const unsigned lane = at.lane();
  const unsigned rank = g.get_local_linear_id();
  const unsigned size = g.get_local_linear_range();
  const auto is_from = [&](unsigned value, unsigned source) {
    return source >= size || value == nth_lane(members, source);
  };
  affine_map prefix = affine_map::numbered(nth_lane(members, 0));
  for (unsigned i = 1; i <= rank; ++i) prefix = compose()(prefix, affine_map::numbered(nth_lane(members, i)));
  at.slots[lane] = lane;
  sycl::group_barrier(g);
  const unsigned mirrored = at.slots[nth_lane(members, size - 1 - rank)];
  static constexpr int numbers[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  return failures_of(
             {is_from(mirrored, size - 1 - rank), is_from(sycl::shift_group_left(g, lane, 2), rank + 2),
              is_from(sycl::shift_group_right(g, lane), rank - 1),
              is_from(sycl::permute_group_by_xor(g, lane, 3), rank ^ 3),
              sycl::select_from_group(g, lane * 0x1'0000'0001, rank / 2) == nth_lane(members, rank / 2) * 0x1'0000'0001,
              sycl::any_of_group(g, lane == 6) == ((members & 64) != 0),
              sycl::all_of_group(g, (members >> lane & 1) != 0),
              sycl::reduce_over_group(g, 1U << lane, sycl::bit_or<>()) == members,
              sycl::exclusive_scan_over_group(g, 1U, sycl::plus<>()) == rank,
              sycl::inclusive_scan_over_group(g, affine_map::numbered(lane), compose()) == prefix,
              sycl::joint_reduce(g, numbers, numbers + 11, sycl::plus<>()) == 66})
         << 8;
}

/// Runs the check in work-groups whose last sub-group is not full. A device without the aspect must refuse it.
template <unsigned Width, typename Check> void run(sycl::queue& q, aspect needed, Check check) {
  constexpr std::size_t items = 76;
  auto failures = make_shared_vector<unsigned>(q, 2 * items, ~0U);
  const auto launch = [&, out = failures.data()] {
    q.submit([&](sycl::handler& h) {
       const sycl::local_accessor<unsigned> memory(items, h);
       h.parallel_for(
           sycl::nd_range<1>(2 * items, items), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Width)]] {
             const sub_group lanes = item.get_sub_group();
             const unsigned failed = check(place{lanes, &memory[std::size_t{Width} * lanes.get_group_linear_id()]});
             out[item.get_global_id(0)] = failed | (sycl::shift_group_right(lanes, failed) != 0 ? 1U << 31 : 0);
           });
     }).wait_and_throw();
  };
  if (!q.get_device().has(needed)) {
    EXPECT_TRUE(falx::test::throws(sycl::errc::kernel_not_supported, "needs aspect::ext_oneapi_", launch));
    return;
  }
  launch();
  EXPECT_EQ(failures, make_shared_vector<unsigned>(q, 2 * items, 0));
}

} // namespace

DEVICE_TEST(fragments, have_every_algorithm_and_split_again_in_a_branch) {
  const auto check = [](place at) {
    const bool is_third = at.lane() % 3 == 0;
    const auto outer = syclex::binary_partition(at.lanes, is_third);
    const unsigned members = at.lanes_where([&](unsigned i) { return (i % 3 == 0) == is_third; });
    const unsigned failed = check_shape(outer, at, members, is_third, 2);
    if (is_third) return failed;
    const bool is_odd = at.lane() % 2 != 0;
    const auto inner = syclex::binary_partition(outer, is_odd);
    const unsigned inner_members = members & (is_odd ? 0xaaaa'aaaa : 0x5555'5555);
    return failed | check_shape(inner, at, inner_members, is_odd, 2) | check_algorithms(inner, at, inner_members);
  };
  run<32>(q, aspect::ext_oneapi_fragment, check);
  run<8>(q, aspect::ext_oneapi_fragment, check);
}

DEVICE_TEST(chunks, have_every_algorithm_and_split_again_in_a_loop) {
  run<16>(q, aspect::ext_oneapi_chunk, [](place at) {
    const unsigned lane = at.lane();
    const unsigned members = 15U << lane / 4 * 4;
    const unsigned parts = at.lanes.get_local_linear_range() / 4;
    const auto four = syclex::chunked_partition<4>(at.lanes);
    const syclex::fragment<sub_group> converted = four;
    unsigned failed = check_shape(converted, at, members, lane / 4, parts) | check_algorithms(four, at, members);
    for (unsigned round = 0; round < lane / 4; ++round)
      failed |= check_shape(syclex::chunked_partition<2>(four), at, 3U << lane / 2 * 2, lane / 2 % 2, 2);
    return failed;
  });
}

DEVICE_TEST(chunks, can_each_hold_a_lock) {
  if (q.get_backend() == sycl::backend::hip) GTEST_SKIP() << "the lanes of a wavefront run in lockstep";
  run<16>(q, aspect::ext_oneapi_chunk, [](place at) {
    const auto four = syclex::chunked_partition<4>(at.lanes);
    at.slots[at.lane()] = 0;
    sycl::group_barrier(at.lanes);
    const sycl::atomic_ref<unsigned, sycl::memory_order::acq_rel, sycl::memory_scope::work_group> lock(at.slots[0]);
    while (!sycl::any_of_group(four, four.leader() && lock.exchange(1) == 0)) {
    }
    const unsigned sum = sycl::reduce_over_group(four, 1U, sycl::plus<>());
    if (four.leader()) {
      at.slots[1] += sum;
      lock.store(0);
    }
    sycl::group_barrier(at.lanes);
    return failures_of({at.slots[1] == at.lanes.get_local_linear_range()});
  });
}

DEVICE_TEST(tangles, hold_the_lanes_that_take_the_same_path) {
  run<32>(q, aspect::ext_oneapi_tangle, [](place at) {
    const unsigned lane = at.lane();
    unsigned failed = 0;
    for (unsigned round = 0; round < lane % 5; ++round) {
      const unsigned looping = at.lanes_where([&](unsigned i) { return round < i % 5; });
      if ((lane + round) % 2 != 0)
        failed |= check_shape(syclex::entangle(at.lanes), at, looping & (0xaaaa'aaaa >> round % 2), 0, 1);
      else
        failed |= check_shape(syclex::entangle(at.lanes), at, looping & (0x5555'5555U << round % 2), 0, 1);
    }
    return failed | check_shape(syclex::entangle(at.lanes), at, at.lanes_where([](unsigned) { return true; }), 0, 1);
  });
}

namespace {

/// Takes a path that depends on the seed, and calls `meet` at places that have a number for each iteration around them.
template <typename Meet> void wander(unsigned seed, Meet meet) {
  const auto next = [&](unsigned choices) { return (seed = seed * 1664525 + 1013904223) / 65536 % choices; };
  if (next(16) == 0) return;
  if (next(2) == 0 || next(3) == 0) meet(0);
  for (unsigned outer = 0, rounds = next(4); outer < rounds; ++outer) {
    const unsigned base = 1 + 8 * outer;
    if (next(5) == 0) continue;
    for (unsigned inner = 0; inner < 4 && next(4) != 0; ++inner) {
      if (next(3) != 0) meet(base + inner);
      if (next(12) == 0) return;
    }
    if (next(6) == 0) break;
    switch (next(4)) {
    case 0: meet(base + 4); [[fallthrough]];
    case 1: meet(base + 5); break;
    case 2: meet(base + 6); break;
    default: break;
    }
    meet(base + 7);
  }
  if (next(2) == 0) meet(25);
}

template <unsigned Width> void expect_wanderers_to_meet(sycl::queue& q) {
  constexpr unsigned group = 76;
  constexpr unsigned items = 40 * group;
  using meetings = std::array<unsigned, 26>;
  auto seen = make_shared_vector<meetings>(q, items);
  q.parallel_for(sycl::nd_range<1>(items, group), [out = seen.data()](
                                                      sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Width)]] {
     const sub_group lanes = item.get_sub_group();
     const unsigned id = item.get_global_id(0);
     wander(id * 2654435761U, [&](unsigned where) {
       out[id][where] =
           sycl::reduce_over_group(syclex::entangle(lanes), 1U << lanes.get_local_linear_id(), sycl::bit_or<>());
     });
   }).wait_and_throw();

  std::map<unsigned, meetings> by_first_item;
  const auto lane_of = [](unsigned id) { return id % group % Width; };
  for (unsigned id = 0; id < items; ++id)
    wander(id * 2654435761U, [&](unsigned where) { by_first_item[id - lane_of(id)][where] |= 1U << lane_of(id); });
  for (unsigned id = 0; id < items; ++id) {
    meetings expected{};
    wander(id * 2654435761U, [&](unsigned where) { expected[where] = by_first_item[id - lane_of(id)][where]; });
    ASSERT_EQ(seen[id], expected) << "item " << id;
  }
}

} // namespace

DEVICE_TEST(tangles, follow_nested_loops_jumps_and_early_returns) {
  if (!q.get_device().has(aspect::ext_oneapi_tangle)) GTEST_SKIP() << "the device has no tangles";
  expect_wanderers_to_meet<32>(q);
  expect_wanderers_to_meet<8>(q);
}

DEVICE_TEST(non_uniform_groups, span_the_default_sub_group_which_may_have_64_lanes) {
  REQUIRE_ASPECT(ext_oneapi_tangle);
  constexpr std::size_t items = 128;
  auto failures = make_shared_vector<unsigned>(q, items, ~0U);
  q.parallel_for(sycl::nd_range<1>(items, items), [out = failures.data()](sycl::nd_item<1> item) {
     const sub_group lanes = item.get_sub_group();
     const unsigned lane = lanes.get_local_linear_id();
     const unsigned width = lanes.get_local_linear_range();
     const auto odd = syclex::binary_partition(lanes, lane % 2 != 0);
     const auto pair = syclex::chunked_partition<2>(lanes);
     unsigned failed = failures_of({odd.get_local_linear_id() == lane / 2, odd.get_local_linear_range() == width / 2,
                                    sycl::group_broadcast(odd, lane, width / 2 - 1) == width - 2 + lane % 2,
                                    sycl::any_of_group(odd, lane == width - 1) == (lane % 2 != 0),
                                    sycl::any_of_group(pair, lane == width - 1) == (lane >= width - 2)});
     if (lane % 4 != 0) {
       const auto rest = syclex::entangle(lanes);
       failed |= failures_of({sycl::exclusive_scan_over_group(rest, 1U, sycl::plus<>()) == lane - lane / 4 - 1}) << 8;
     }
     out[item.get_global_id(0)] = failed;
   }).wait_and_throw();
  EXPECT_EQ(failures, make_shared_vector<unsigned>(q, items, 0));
}

DEVICE_TEST(non_uniform_groups, have_their_older_names) {
  run<32>(q, aspect::ext_oneapi_ballot_group, [](place at) {
    const bool is_low = at.lane() < 5;
    const syclex::ballot_group<sub_group> g = syclex::get_ballot_group(at.lanes, is_low);
    return check_shape(g, at, at.lanes_where([&](unsigned i) { return (i < 5) == is_low; }), is_low ? 0 : 1, 2);
  });
  run<8>(q, aspect::ext_oneapi_fixed_size_group, [](place at) {
    if (at.lane() < 2) return 0U;
    const syclex::fixed_size_group<2, sub_group> g = syclex::get_fixed_size_group<2>(at.lanes);
    return check_shape(g, at, 3U << at.lane() / 2 * 2, at.lane() / 2, at.lanes.get_local_linear_range() / 2);
  });
  run<8>(q, aspect::ext_oneapi_tangle_group, [](place at) {
    if (at.lane() % 3 == 0) return 0U;
    const syclex::tangle_group<sub_group> g = syclex::get_tangle_group(at.lanes);
    return check_shape(g, at, at.lanes_where([](unsigned i) { return i % 3 != 0; }), 0, 1);
  });
  EXPECT_TRUE(q.get_device().has(aspect::ext_oneapi_opportunistic_group));
}
