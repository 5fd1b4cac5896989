// Sorting and merging against the standard library.

#include "support/algorithm_trials.hpp"

#include <cmath>
#include <numeric>
#include <tuple>

namespace algorithms = falx::algorithms;
using namespace falx::test;

namespace {

/// Equal keys tell whether a sort is stable by their tags.
struct record {
  short key;
  unsigned tag;

  friend auto operator<=>(const record&, const record&) = default;
};

const auto by_key = [](const record& a, const record& b) { return a.key < b.key; };

} // namespace

DEVICE_TEST(algorithms, radix_sort_orders_signed_keys_of_one_pass) {
  for_each_trial(q, [&](trial& t) {
    auto keys = t.vector_of([](std::uint64_t r) { return static_cast<signed char>(r); });
    auto wanted = keys;
    std::sort(wanted.begin(), wanted.end());
    algorithms::sort(q, keys.data(), keys.data() + t.size);
    EXPECT_TRUE(same_elements(keys, wanted));
  });
}

DEVICE_TEST(algorithms, radix_sort_by_key_is_stable_downwards_and_takes_both_zeros_as_equal) {
  for_each_trial(q, [&](trial& t) {
    auto keys = t.vector_of([](std::uint64_t r) {
      const float special[] = {0.0F, -0.0F, INFINITY, -INFINITY, 1e-40F};
      return r % 4 == 0 ? special[r / 4 % 5] : static_cast<float>(static_cast<int>(r >> 32)) / 77.0F;
    });
    auto places = make_shared_vector<std::size_t>(q, t.size);
    std::iota(places.begin(), places.end(), 0);
    const auto original = keys;
    auto wanted = places;
    std::sort(wanted.begin(), wanted.end(),
              [&](std::size_t a, std::size_t b) { return std::tie(original[b], a) < std::tie(original[a], b); });
    algorithms::sort_by_key(q, keys.data(), keys.data() + t.size, places.data(), std::greater<>());
    ASSERT_TRUE(same_elements(places, wanted));
    for (std::size_t i = 0; i < t.size; ++i)
      ASSERT_EQ(sycl::bit_cast<int>(keys[i]), sycl::bit_cast<int>(original[wanted[i]]));
  });
}

DEVICE_TEST(algorithms, merge_sort_and_merge_are_stable) {
  for_each_trial(q, [&](trial& t) {
    unsigned place = 0;
    auto records = t.vector_of([&](std::uint64_t r) { return record{static_cast<short>(r % 1000), place++}; });
    auto wanted = records;
    std::sort(wanted.begin(), wanted.end());

    record* const first = records.data();
    record* const middle = first + t.size / 5;
    record* const last = first + t.size;
    auto left = algorithms::sort(q, first, middle, by_key);
    algorithms::sort(q, middle, last, by_key);
    left.wait();
    auto merged = make_shared_vector<record>(q, t.size);
    algorithms::merge(q, first, middle, middle, last, merged.data(), by_key);
    EXPECT_TRUE(same_elements(merged, wanted));
  });
}

DEVICE_TEST(algorithms, count_past_32_bits) {
  const std::size_t count = (std::size_t{1} << 32) + 12345;
  if (q.get_device().is_cpu() || q.get_device().get_info<sycl::info::device::global_mem_size>() < 3 * count)
    GTEST_SKIP() << "needs a GPU with 12 GiB of memory";
  const std::unique_ptr<signed char, std::function<void(void*)>> memory(sycl::malloc_device<signed char>(count, q),
                                                                        [&](void* block) { sycl::free(block, q); });
  signed char* const keys = memory.get();
  ASSERT_NE(keys, nullptr);
  const algorithms::counting_iterator<std::size_t> index(0);

  // A scan of ones wraps around, which gives each key equally often, and 1 to 12345 % 256 once more.
  algorithms::fill(q, keys, keys + count, 1);
  algorithms::inclusive_scan(q, keys, keys + count, keys);
  const auto is_wrong = [=](bool is_sorted) {
    return [=](std::size_t i) {
      if (!is_sorted) return keys[i] != static_cast<signed char>(i + 1);
      const std::size_t lower_keys = (keys[i] + 128) * (count / 256) + sycl::clamp(keys[i] - 1, 0, 12345 % 256);
      return i - lower_keys >= count / 256 + (keys[i] >= 1 && keys[i] <= 12345 % 256);
    };
  };
  EXPECT_EQ(algorithms::find_if(q, index, index + count, is_wrong(false)).get(), count);
  algorithms::sort(q, keys, keys + count);
  EXPECT_EQ(algorithms::find_if(q, index, index + count, is_wrong(true)).get(), count);
}
