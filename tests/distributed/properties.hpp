#pragma once

// Compares the distributed algorithms with the standard library, for dr::sp or dr::mp. The seed fixes every
// choice, so that all processes of a job make the same calls.

#include <dr/algorithms.hpp>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

namespace falx::test {

/// An operator that is not commutative. It reads each number's halves as the map x -> low * x + high, and composes the
/// two maps.
struct compose {
  std::uint32_t operator()(std::uint32_t f, std::uint32_t g) const {
    return (f * g & 0xFFFF) | ((f >> 16) * g + (g >> 16)) << 16;
  }
};

/// Orders by the top byte, descending. The other bytes show whether equal elements kept their order.
inline constexpr auto by_top_byte = [](std::uint32_t a, std::uint32_t b) { return a >> 24 > b >> 24; };

template <typename Vector> class distributed_properties {
  using number = std::uint32_t;
  using numbers = std::vector<number>;

public:
  /// Each input and output is a part of a longer vector, so that they are divided among the ranks differently.
  distributed_properties(std::size_t count, unsigned seed)
      : random_(seed), count_(count), in_(count + random_() % 4), out_(count + random_() % (count + 2)),
        in_offset_(random_() % (in_.size() - count + 1)), out_offset_(random_() % (out_.size() - count + 1)),
        values_(count) {
    const number mask = seed % 3 == 0 ? 0x07000007 : ~0U; // Some runs have many equal elements.
    for (number& value : values_) value = (random_() & mask) | 1;
    dr::algorithms::copy(values_, in().begin());
  }

  void check_all() {
    check_elementwise();
    check_reductions();
    check_scans();
    check_copy_if();
    check_sorts();
  }

private:
  auto in() { return dr::views::slice(in_, {in_offset_, in_offset_ + count_}); }
  auto out() { return dr::views::slice(out_, {out_offset_, out_offset_ + count_}); }

  /// Checks that the output starts with `expected` and that the rest of its vector is still zero, and then clears it.
  void expect_output(const numbers& expected, const char* what) {
    numbers whole(out_.size()), found(out_.size());
    std::copy(expected.begin(), expected.end(), whole.begin() + out_offset_);
    dr::algorithms::copy(out_, found.begin());
    EXPECT_EQ(found, whole) << what;
    dr::algorithms::fill(out_, 0);
  }

  void check_elementwise() {
    numbers expected(count_);
    dr::algorithms::copy(in(), out().begin());
    EXPECT_TRUE(dr::algorithms::equal(in(), out()));
    expect_output(values_, "copy");

    dr::algorithms::iota(out(), 7);
    const auto mix = [](auto pair) { return pair.first * 3 + pair.second; };
    dr::algorithms::transform(dr::views::zip(in(), out()), out().begin(), mix);
    for (std::size_t i = 0; i != count_; ++i) expected[i] = values_[i] * 3 + (7 + i);
    EXPECT_EQ(dr::algorithms::equal(in(), out()), expected == values_);
    expect_output(expected, "iota, then transform of a zip into one of its inputs");

    dr::algorithms::for_each(dr::views::zip(dr::views::enumerate(in()), out()),
                             [](auto row) { row.second = row.first.second ^ row.first.first; });
    for (std::size_t i = 0; i != count_; ++i) expected[i] = values_[i] ^ i;
    expect_output(expected, "for_each");
  }

  void check_reductions() {
    EXPECT_EQ(dr::algorithms::reduce(in(), number{0x50003}, compose()),
              std::accumulate(values_.begin(), values_.end(), number{0x50003}, compose()));
    EXPECT_EQ(dr::algorithms::count_if(in(), is_kept),
              std::size_t(std::count_if(values_.begin(), values_.end(), is_kept)));
    EXPECT_EQ(dr::algorithms::max_element(in()) - in().begin(),
              std::max_element(values_.begin(), values_.end()) - values_.begin());
    if (count_ == 0) return;
    EXPECT_EQ(dr::algorithms::max(in()), *std::max_element(values_.begin(), values_.end()));
    EXPECT_EQ(dr::algorithms::min_element(in(), by_top_byte) - in().begin(),
              std::min_element(values_.begin(), values_.end(), by_top_byte) - values_.begin());
  }

  void check_scans() {
    numbers expected(count_);
    std::inclusive_scan(values_.begin(), values_.end(), expected.begin(), compose());
    dr::algorithms::inclusive_scan(in(), out(), compose());
    expect_output(expected, "inclusive_scan");

    std::exclusive_scan(values_.begin(), values_.end(), expected.begin(), number{0x90005}, compose());
    dr::algorithms::copy(in(), out());
    dr::algorithms::exclusive_scan(out(), out(), number{0x90005}, compose());
    expect_output(expected, "exclusive_scan in place");
  }

  void check_copy_if() {
    numbers expected;
    std::copy_if(values_.begin(), values_.end(), std::back_inserter(expected), is_kept);
    EXPECT_EQ(dr::algorithms::copy_if(in(), out(), is_kept) - out().begin(), std::ssize(expected));
    expect_output(expected, "copy_if");
  }

  void check_sorts() {
    numbers expected = values_;
    rng::stable_sort(expected, by_top_byte);
    dr::algorithms::copy(in(), out());
    dr::algorithms::sort(out(), by_top_byte);
    expect_output(expected, "sort");

    dr::algorithms::copy(expected, out());
    dr::algorithms::sort(out(), by_top_byte);
    expect_output(expected, "sort of sorted input");

    rng::sort(expected);
    dr::algorithms::copy(in(), out());
    dr::algorithms::sort(out());
    expect_output(expected, "radix sort");
  }

  static constexpr auto is_kept = [](number value) { return value % 3 == 0; };

  std::mt19937 random_;
  std::size_t count_;
  Vector in_, out_;
  std::size_t in_offset_, out_offset_;
  numbers values_;
};

template <typename Vector> void check_distributed_properties(unsigned seed) {
  std::vector<std::size_t> sizes = {0, 1, 2, 3, 7, 64, 1001, 30011};
  if (std::getenv("FALX_LONG_TESTS") != nullptr)
    for (std::mt19937 random(seed); sizes.size() != 60;) sizes.push_back(random() % (2 << random() % 22));
  for (const std::size_t count : sizes) {
    SCOPED_TRACE(testing::Message() << count << " elements, seed " << ++seed);
    distributed_properties<Vector>(count, seed).check_all();
  }
}

} // namespace falx::test
