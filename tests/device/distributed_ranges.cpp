// dr::sp, with each device as one to five ranks, and beside the other devices.

#include <dr/sp.hpp>

#include "distributed/properties.hpp"
#include "support/device_test.hpp"

#include <gmock/gmock.h>

#include <list>

namespace {

namespace sp = dr::sp;
using number = std::uint32_t;
using vector = sp::distributed_vector<number>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

void use_ranks(const sycl::queue& q, std::size_t count) { sp::init(std::vector(count, q.get_device())); }

std::vector<std::size_t> segment_sizes(auto&& r) {
  return rng::to_vector(dr::ranges::segments(r) | rng::views::transform(rng::size));
}

std::vector<number> on_host(auto&& r) {
  std::vector<number> values;
  sp::copy(r, std::back_inserter(values));
  return values;
}

auto refuses(const char* text) { return ThrowsMessage<sycl::exception>(HasSubstr(text)); }

static_assert(dr::distributed_contiguous_range<vector> && dr::distributed_iterator<vector::const_iterator>);
static_assert(dr::remote_contiguous_range<sp::device_vector<int>> && !dr::distributed_range<std::vector<int>>);

DEVICE_TEST(sp, algorithms_agree_with_the_standard_library_on_one_to_five_ranks) {
  for (unsigned ranks = 1; ranks <= 5; ++ranks) {
    SCOPED_TRACE(testing::Message() << ranks << " ranks");
    use_ranks(q, ranks);
    falx::test::check_distributed_properties<vector>(100 * ranks);
  }
}

DEVICE_TEST(sp, algorithms_agree_with_the_standard_library_beside_other_back_ends) {
  std::vector<sycl::device> devices = {q.get_device()};
  for (const sycl::device& other : sycl::device::get_devices())
    if (other.get_platform() != q.get_device().get_platform()) devices.push_back(other);
  if (devices.size() == 1) GTEST_SKIP() << "there is no device of another platform";
  sp::init(devices);
  EXPECT_THAT([] { sp::context(); }, refuses("context(rank)"));
  falx::test::check_distributed_properties<vector>(7);
}

DEVICE_TEST(sp, blocks_follow_the_shares) {
  use_ranks(q, 3);
  EXPECT_THAT(segment_sizes(vector(10)), ElementsAre(4, 4, 2));
  EXPECT_THAT(segment_sizes(vector(4)), ElementsAre(2, 2));
  EXPECT_THAT(segment_sizes(vector(0)), ElementsAre(0));
  vector a(10), b(12);
  EXPECT_THAT(segment_sizes(sp::views::zip(a | sp::views::drop(1), b)), ElementsAre(3, 1, 3, 1, 1));
  sp::init(std::vector(2, q.get_device()), {3, 1});
  EXPECT_THAT(segment_sizes(vector(100)), ElementsAre(75, 25));
}

DEVICE_TEST(sp, containers_behave_as_values) {
  use_ranks(q, 3);
  vector v = {1, 2, 3, 4, 5};
  const vector copy = v;
  v[4] += v[0];
  v.resize(7, 9);
  EXPECT_THAT(on_host(v), ElementsAre(1, 2, 3, 4, 6, 9, 9));
  EXPECT_THAT(on_host(copy), ElementsAre(1, 2, 3, 4, 5));

  sp::fill_async(v.begin() + 1, v.begin() + 4, 0);
  sp::copy(std::list<number>{7, 8}, v.begin() + 2);
  std::vector<number> seen(7);
  sp::copy_async(v.begin(), v.end(), seen.begin()).wait();
  EXPECT_THAT(seen, ElementsAre(1, 0, 7, 8, 6, 9, 9));

  sp::duplicated_vector<number> everywhere(2, 5);
  everywhere.local_vector(2).push_back(6);
  EXPECT_THAT(on_host(everywhere.local_vector(2)), ElementsAre(5, 5, 6));
  EXPECT_EQ(dr::ranges::rank(everywhere.local_vector(2).begin()), 2U);
}

/// A distributed range that has only what the model asks for.
struct users_range {
  std::vector<sp::device_span<number>> parts;
  std::vector<number> flat;
  auto begin() { return flat.begin(); }
  auto end() { return flat.end(); }
  friend auto& segments_(users_range& r) { return r.parts; }
};

DEVICE_TEST(sp, takes_a_users_own_segments) {
  use_ranks(q, 2);
  auto memory = falx::test::make_shared_vector<number>(q, 5);
  users_range r{{{memory.data() + 3, 2, 1}, {memory.data(), 3, 0}}, std::vector<number>(5)};
  sp::iota(r, 10);
  EXPECT_THAT(memory, ElementsAre(12, 13, 14, 10, 11));
  EXPECT_THAT(on_host(sp::distributed_span(r.parts).subspan(1, 3)), ElementsAre(11, 12, 13));
}

DEVICE_TEST(sp, misuse_says_what_to_do) {
  use_ranks(q, 2);
  vector old(4);
  sp::finalize();
  sp::finalize();
  EXPECT_THAT([] { vector(1); }, refuses("call dr::sp::init()"));
  use_ranks(q, 2);
  vector v(4), shorter(3);
  EXPECT_THAT([&] { sp::fill(old, 1); }, refuses("made before the last init()"));
  EXPECT_THAT([&] { sp::copy(v, shorter); }, refuses("ends after 3 of the 4"));
  EXPECT_THAT([&] { v[4] = 1; }, refuses("element 4 is past the end"));
  EXPECT_THAT([] { sp::context(2); }, refuses("no rank 2"));
  EXPECT_THAT([] { vector(std::size_t{1} << 58); }, refuses("has no room for"));
  EXPECT_THAT([] { sp::init(std::vector<sycl::device>()); }, refuses("at least one device"));
  EXPECT_THAT([&] { sp::init({q.get_device()}, {-1.0}); }, refuses("positive"));
  number on_stack = 0;
  EXPECT_THAT([&] { *sp::device_ptr<number>(&on_stack) = 1; }, refuses("none of the devices"));
}

DEVICE_TEST(sp, counts_past_32_bits) {
  constexpr std::size_t count = (std::size_t{1} << 32) + 1001;
  if (q.get_device().is_cpu() || q.get_device().get_info<sycl::info::device::global_mem_size>() < 10 * count)
    GTEST_SKIP() << "this needs a GPU with 40 GiB";
  for (const std::size_t ranks : {1, 3}) {
    use_ranks(q, ranks);
    vector v(count, 0x10001); // x -> x + 1
    EXPECT_EQ(sp::reduce(v, number{1}, falx::test::compose()), 1001U << 16 | 1);
    sp::inclusive_scan(v, v, falx::test::compose());
    EXPECT_EQ(v[count - 1], 1001U << 16 | 1);
    sp::iota(v, 0);
    EXPECT_EQ(v[count - 1], 1000U);
    v[count - 2] = ~0U;
    v[(std::size_t{1} << 32) - 1] = 0;
    EXPECT_EQ(sp::max_element(v) - v.begin(), std::ptrdiff_t(count - 2));
    sp::sort(v, falx::test::by_top_byte);
    EXPECT_EQ(v[0], 0xFF000000U);
    EXPECT_EQ(v[count - 1], 1000U);
  }
}

} // namespace
