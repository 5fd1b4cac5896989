#pragma once

// Random tests of the one-device algorithms. A CPU runs each twice: with its own code, and with the GPU's.
// FALX_TEST_SEED picks other data, and FALX_TEST_TRIALS adds that many trials of random sizes.

#define FALX_DETAIL_TILES_ON_HOST

#include "support/device_test.hpp"

#include <falx/algorithms.hpp>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace falx::test {

class trial {
public:
  trial(sycl::queue& q, std::size_t elements, unsigned seed) : size(elements), queue_(q), random_(seed) {}

  /// Returns a vector of `size` elements, each of which is `make` of a random number.
  template <typename Make> auto vector_of(const Make& make) {
    auto values = make_shared_vector(queue_, size, make(0));
    for (auto& value : values) value = make(random_());
    return values;
  }

  const std::size_t size;

private:
  sycl::queue& queue_;
  std::mt19937_64 random_;
};

inline unsigned number_from_environment(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? 0 : static_cast<unsigned>(std::stoul(text));
}

/// PoCL treats each sub-group operation as a barrier of the whole work-group, and some tiles leave those to one
/// sub-group.
inline bool has_independent_sub_groups(const sycl::queue& q) {
  return q.get_device().get_platform().get_info<sycl::info::platform::name>() != "Portable Computing Language";
}

/// Calls `check(trial)` for sizes from none to many tiles and chunks.
template <typename Check> void for_each_trial(sycl::queue& q, const Check& check) {
  const unsigned seed = number_from_environment("FALX_TEST_SEED");
  std::mt19937 random(seed);
  std::vector<std::size_t> sizes{0, 1, 2, 33, 1000, 3840, 7936, 7937, 70001 + random() % 1000};
  if (!q.get_device().is_cpu()) sizes.push_back(3000000 + random() % 1000);
  for (unsigned extra = number_from_environment("FALX_TEST_TRIALS"); extra > 0; --extra)
    sizes.push_back(random() % (std::size_t{2} << random() % 20));

  for (const bool tiles : {false, true}) {
    if (tiles && (!q.get_device().is_cpu() || !has_independent_sub_groups(q))) break;
    for (const std::size_t size : sizes) {
      SCOPED_TRACE(std::to_string(size) + " elements, seed " + std::to_string(seed) + (tiles ? ", by tiles" : ""));
      trial next(q, size, random());
      detail::host_uses_tiles = tiles;
      check(next);
      detail::host_uses_tiles = false;
      if (::testing::Test::HasFailure()) return;
    }
  }
}

/// Compares two vectors. A failure shows only the first difference, since the vectors can be long.
template <typename Got, typename Wanted>::testing::AssertionResult same_elements(const Got& got, const Wanted& wanted) {
  const auto difference = std::mismatch(got.begin(), got.end(), wanted.begin(), wanted.end());
  if (difference.first == got.end() && difference.second == wanted.end()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "they differ from element " << difference.first - got.begin();
}

} // namespace falx::test
