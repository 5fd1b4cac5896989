// Reductions, scans and the algorithms made of them, against the standard library.

#include "support/algorithm_trials.hpp"

#include "support/affine_map.hpp"

#include <numeric>

namespace algorithms = falx::algorithms;
using namespace falx::test;

DEVICE_TEST(algorithms, reduce_and_scan_keep_the_order_of_operands) {
  for_each_trial(q, [&](trial& t) {
    const affine_map start{3, 5};
    auto maps = t.vector_of(affine_map::numbered);
    affine_map* const first = maps.data();
    EXPECT_EQ(algorithms::reduce(q, first, first + t.size, start, compose()).get(),
              std::accumulate(maps.begin(), maps.end(), start, compose()));

    auto wanted = maps;
    std::exclusive_scan(maps.begin(), maps.end(), wanted.begin(), start, compose());
    algorithms::exclusive_scan(q, first, first + t.size, first, start, compose());
    EXPECT_TRUE(same_elements(maps, wanted));
  });
}

DEVICE_TEST(algorithms, sum_and_scan_numbers_from_any_address) {
  for_each_trial(q, [&](trial& t) {
    auto numbers = t.vector_of([](std::uint64_t r) { return static_cast<unsigned char>(r); });
    unsigned char* const first = numbers.data() + t.size % 2;
    unsigned char* const last = numbers.data() + t.size;
    EXPECT_EQ(algorithms::reduce(q, first, last, std::uint64_t{1} << 40).get(),
              std::accumulate(first, last, std::uint64_t{1} << 40));

    auto wanted = numbers;
    std::partial_sum(first, last, wanted.begin() + t.size % 2);
    algorithms::inclusive_scan(q, first, last, first);
    EXPECT_TRUE(same_elements(numbers, wanted));
  });
}

DEVICE_TEST(algorithms, find_the_first_of_several_matches) {
  for_each_trial(q, [&](trial& t) {
    const auto numbers = t.vector_of([](std::uint64_t r) { return static_cast<int>(r % 3000); });
    const int* const first = numbers.data();
    const int* const last = first + t.size;
    const auto is_rare = [](int x) { return x == 7; };
    EXPECT_EQ(algorithms::count_if(q, first, last, is_rare).get(), std::size_t(std::count_if(first, last, is_rare)));
    EXPECT_EQ(first + algorithms::min_element(q, first, last).get(), std::min_element(first, last));
    auto found = algorithms::find_if(q, first, last, is_rare);
    auto greatest = algorithms::max_element(q, first, last);
    EXPECT_EQ(first + found.get(), std::find_if(first, last, is_rare));
    EXPECT_EQ(first + greatest.get(), std::max_element(first, last));
  });
}

DEVICE_TEST(algorithms, copy_if_keeps_the_order_and_writes_no_further) {
  for_each_trial(q, [&](trial& t) {
    const auto numbers = t.vector_of([](std::uint64_t r) { return static_cast<int>(r); });
    const auto is_wanted = [](int x) { return x % 3 == 0; };
    auto kept = make_shared_vector(q, t.size, -1);
    auto wanted = kept;
    const auto end = std::copy_if(numbers.begin(), numbers.end(), wanted.begin(), is_wanted);
    EXPECT_EQ(wanted.begin() +
                  algorithms::copy_if(q, numbers.data(), numbers.data() + t.size, kept.data(), is_wanted).get(),
              end);
    EXPECT_TRUE(same_elements(kept, wanted));
  });
}

DEVICE_TEST(algorithms, reduce_by_key_handles_runs_shorter_and_longer_than_a_tile) {
  for_each_trial(q, [&](trial& t) {
    int key = 0;
    const auto keys = t.vector_of([&](std::uint64_t r) { return key += r % (key % 50 == 0 ? 9000 : 3) == 1; });
    const auto maps = t.vector_of(affine_map::numbered);
    std::vector<int> wanted_keys;
    std::vector<affine_map> wanted_maps;
    for (std::size_t i = 0; i < t.size; ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) {
        wanted_keys.push_back(keys[i]);
        wanted_maps.push_back({1, 0});
      }
      wanted_maps.back() = compose()(wanted_maps.back(), maps[i]);
    }
    auto got_keys = make_shared_vector<int>(q, wanted_keys.size());
    auto got_maps = make_shared_vector<affine_map>(q, wanted_keys.size());
    EXPECT_EQ(algorithms::reduce_by_key(q, keys.data(), keys.data() + t.size, maps.data(), got_keys.data(),
                                        got_maps.data(), std::equal_to<>(), compose())
                  .get(),
              wanted_keys.size());
    EXPECT_TRUE(same_elements(got_keys, wanted_keys));
    EXPECT_TRUE(same_elements(got_maps, wanted_maps));
  });
}

DEVICE_TEST(algorithms, scans_by_key_and_unique_copy_start_afresh_with_each_run) {
  for_each_trial(q, [&](trial& t) {
    int key = 0;
    const auto keys = t.vector_of([&](std::uint64_t r) { return key += r % (key % 50 == 0 ? 9000 : 3) == 1; });
    const int* const first = keys.data();
    const auto maps = t.vector_of(affine_map::numbered);
    const affine_map start{3, 5};
    auto inclusive = maps;
    auto exclusive = maps;
    for (std::size_t i = 0; i < t.size; ++i) {
      const bool goes_on = i != 0 && keys[i] == keys[i - 1];
      if (goes_on) inclusive[i] = compose()(inclusive[i - 1], maps[i]);
      exclusive[i] = goes_on ? compose()(start, inclusive[i - 1]) : start;
    }
    auto got = maps;
    algorithms::inclusive_scan_by_key(q, first, first + t.size, maps.data(), got.data(), std::equal_to<>(), compose());
    EXPECT_TRUE(same_elements(got, inclusive));
    algorithms::exclusive_scan_by_key(q, first, first + t.size, maps.data(), got.data(), start, std::equal_to<>(),
                                      compose());
    EXPECT_TRUE(same_elements(got, exclusive));

    auto distinct = make_shared_vector(q, t.size, -1);
    auto wanted = distinct;
    const auto end = std::unique_copy(keys.begin(), keys.end(), wanted.begin());
    EXPECT_EQ(wanted.begin() + algorithms::unique_copy(q, first, first + t.size, distinct.data()).get(), end);
    EXPECT_TRUE(same_elements(distinct, wanted));
  });
}

DEVICE_TEST(algorithms, searches_and_differences_agree_with_the_standard_library) {
  for_each_trial(q, [&](trial& t) {
    const auto number = [&](std::uint64_t r) { return static_cast<int>(r % (t.size + 2)); };
    auto sorted = t.vector_of(number);
    std::sort(sorted.begin(), sorted.end());
    const auto sought = t.vector_of(number);
    const int* const first = sorted.data();
    const int* const last = first + t.size;
    const int* const values = sought.data();
    auto got = sought;
    auto wanted = sought;
    const auto gives = [&](auto answer) {
      std::transform(sought.begin(), sought.end(), wanted.begin(), answer);
      return same_elements(got, wanted);
    };
    algorithms::lower_bound(q, first, last, values, values + t.size, got.data());
    EXPECT_TRUE(gives([&](int x) { return std::lower_bound(first, last, x) - first; }));
    algorithms::upper_bound(q, first, last, values, values + t.size, got.data());
    EXPECT_TRUE(gives([&](int x) { return std::upper_bound(first, last, x) - first; }));
    algorithms::binary_search(q, first, last, values, values + t.size, got.data());
    EXPECT_TRUE(gives([&](int x) { return std::binary_search(first, last, x); }));

    std::adjacent_difference(sought.begin(), sought.end(), wanted.begin());
    algorithms::adjacent_difference(q, values, values + t.size, got.data());
    EXPECT_TRUE(same_elements(got, wanted));
    EXPECT_EQ(
        algorithms::transform_reduce(q, first, last, values, std::int64_t{1}, std::plus<>(), std::minus<>()).get(),
        std::inner_product(first, last, values, std::int64_t{1}, std::plus<>(), std::minus<>()));
  });
}

DEVICE_TEST(algorithms, refuse_a_range_that_runs_backwards) {
  auto numbers = make_shared_vector<unsigned char>(q, 2);
  EXPECT_THROW(algorithms::inclusive_scan(q, &numbers[1], &numbers[0], &numbers[0]), sycl::exception);
}
