// The lowerings move loads up past branches, and maths down into them. Neither may change a result.

#include "support/device_test.hpp"

#include <cmath>
#include <numeric>

namespace {

using falx::test::make_shared_vector;

constexpr std::size_t record = 4;

/// Runs `work(record, other)` for each record, in groups of several widths, with `other` apart from it and within it.
template <typename Work> void expect_as_on_the_host(sycl::queue& q, Work work) {
  constexpr std::size_t count = 96;
  for (const std::size_t group : {3, 8, 32})
    for (const std::size_t shift : {count * record, std::size_t{2}}) {
      auto data = make_shared_vector<unsigned>(q, 2 * count * record);
      for (std::size_t i = 0; i < data.size(); ++i) data[i] = i * 2654435761U >> 13;
      std::vector<unsigned> expected(data.begin(), data.end());
      for (std::size_t i = 0; i < count; ++i) work(&expected[i * record], &expected[i * record + shift]);
      q.parallel_for(sycl::nd_range<1>(count, group), [=, own = data.data(),
                                                       other = &data[shift]](sycl::nd_item<1> it) {
         const std::size_t start = (it.get_group(0) * group + it.get_local_id(0)) * record;
         work(own + start, other + start);
       }).wait();
      EXPECT_EQ(std::vector(data.begin(), data.end()), expected) << "groups of " << group << ", shifted by " << shift;
    }
}

DEVICE_TEST(moved_code, a_load_sees_a_store_in_a_branch_before_it) {
  expect_as_on_the_host(q, [](unsigned* own, unsigned* other) {
    const unsigned first = own[0];
    if (first % 3 == 0) *other = first / 7;
    own[1] = own[2] + own[3];
  });
}

DEVICE_TEST(moved_code, loads_between_branches_get_their_own_fields) {
  expect_as_on_the_host(q, [](unsigned* own, unsigned* other) {
    unsigned sum = 0;
#pragma unroll
    for (unsigned field = 0; field < record; ++field)
      if (const unsigned value = own[field]; value % 5 < 2)
        sum += (sum + 1000) / (value % 11 + 1) + own[value % record];
    *other = sum;
  });
}

DEVICE_TEST(moved_code, a_load_that_a_branch_guards_stays_behind_it) {
  auto results = make_shared_vector<int>(q, 64);
  auto sources = make_shared_vector<const int*>(q, results.size());
  auto seven = make_shared_vector<int>(q, 1);
  seven[0] = 7;
  for (std::size_t i = 0; i < sources.size(); i += 2) sources[i] = seven.data();
  q.parallel_for(sycl::range(results.size()), [in = sources.data(), out = results.data()](std::size_t i) {
     if (in[i] == nullptr) return;
     out[i] = *in[i];
   }).wait();
  EXPECT_EQ(std::accumulate(results.begin(), results.end(), 0), 32 * 7);
}

DEVICE_TEST(moved_code, a_chain_of_lookups_stops_where_it_is_told_to) {
  auto links = make_shared_vector<int>(q, 128);
  auto ends = make_shared_vector<int>(q, links.size());
  std::fill(links.begin(), links.end(), -(1 << 30));
  links[64] = 3;
  links[3] = -5;
  q.parallel_for(sycl::range(ends.size()), [next = links.data(), out = ends.data()](std::size_t i) {
     const int first = next[i * i % 128];
     out[i] = first >= 0 ? next[first] : 0;
   }).wait();
  for (std::size_t i = 0; i < ends.size(); ++i) EXPECT_EQ(ends[i], i * i % 128 == 64 ? -5 : 0) << i;
}

DEVICE_TEST(moved_code, a_choice_between_maths_functions_takes_the_right_one) {
  auto values = make_shared_vector<float>(q, 64);
  std::iota(values.begin(), values.end(), -32.0F);
  q.parallel_for(sycl::range(values.size()), [data = values.data()](std::size_t i) {
     const float x = data[i];
     data[i] = x > 0 ? 2 * sycl::log(x) : x < -8 ? x : sycl::exp(x) + 1;
   }).wait();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double x = static_cast<double>(i) - 32;
    EXPECT_NEAR(values[i], x > 0 ? 2 * std::log(x) : x < -8 ? x : std::exp(x) + 1, 1e-5) << x;
  }
}

} // namespace
