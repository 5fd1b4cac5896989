// A GPU's runtime compiles a kernel again for arguments that stay the same. Every version must give the same bits.

#include "support/device_test.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <numeric>

namespace {

using falx::test::make_shared_vector;

constexpr std::size_t items = 256;

/// The variable is read when a kernel is first used on a device.
void specialise(const char* when) { setenv("FALX_SPECIALIZE", when, 1); }

/// Divides numbers of every length, and those next to the multiples of the divisor.
template <typename T> void check_divisions(sycl::queue& q) {
  constexpr T most = std::numeric_limits<T>::max();
  constexpr T least = std::numeric_limits<T>::min();
  const T divisors[] = {1,
                        2,
                        3,
                        7,
                        10,
                        64,
                        641,
                        1000,
                        most / 3,
                        most / 2,
                        most / 2 + 1,
                        most / 2 + 2,
                        most,
                        T(-2),
                        T(-7),
                        least + 1,
                        T(least + (least == 0 ? 19 : 0))};
  auto values = make_shared_vector<T>(q, 3 * items);
  for (const T divisor : divisors) {
    const T last_multiple = most / divisor * divisor;
    for (std::uint64_t i = 0; i < items; ++i)
      values[i] = T(i % 2 == 0 ? 1 : -1) * T(i * 0x9e3779b97f4a7c15 >> (i % 62 + 2) & most);
    const T edges[] = {0, most, least, divisor, last_multiple, T(last_multiple - 1), T(0 - last_multiple)};
    std::copy(std::begin(edges), std::end(edges), values.begin());
    q.parallel_for(items, [divisor, data = values.data()](std::size_t i) {
       data[items + i] = data[i] / divisor;
       data[2 * items + i] = data[items - 1 - i] % divisor;
     }).wait_and_throw();
    for (std::size_t i = 0; i < items; ++i) {
      ASSERT_EQ(values[items + i], values[i] / divisor) << values[i] << " / " << divisor;
      ASSERT_EQ(values[2 * items + i], values[items - 1 - i] % divisor) << values[items - 1 - i] << " % " << divisor;
    }
  }
}

DEVICE_TEST(stable_arguments, divide_exactly) {
  specialise("always");
  check_divisions<std::uint32_t>(q);
  check_divisions<std::int32_t>(q);
  check_divisions<std::uint64_t>(q);
  check_divisions<std::int64_t>(q);
}

/// Shifts of products by 64 or more. The GPU's compiler learns each amount only after LLVM has written the shift.
void shift_products(std::uint64_t* words, unsigned amount, unsigned rounds) {
  const std::uint64_t product = static_cast<std::uint32_t>(words[0]) * std::uint64_t{12345};
  const unsigned __int128 wide = static_cast<unsigned __int128>(words[1] * 77) << 64 | product;
  words[0] = amount < 64 ? product << amount : 0;
  words[1] = static_cast<std::uint64_t>(wide << amount);
  words[2] = static_cast<std::uint64_t>(wide << amount >> 64);
  words[3] = static_cast<std::uint64_t>(wide >> amount);
  words[4] = static_cast<std::uint64_t>(static_cast<__int128>(wide) >> amount >> 64);
  for (unsigned n = 0; n < 40 * rounds; n += 40) words[5] = words[5] * 3 + (n < 64 ? product << n : 0);
}

DEVICE_TEST(stable_arguments, shift_bits_out) {
  specialise("always");
  constexpr std::size_t each = 6;
  auto values = make_shared_vector<std::uint64_t>(q, each * items);
  for (const unsigned amount : {0, 64, 70, 127, 1, 63}) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = i * 0x9e3779b97f4a7c15;
    std::vector<std::uint64_t> expected(values.begin(), values.end());
    for (std::size_t i = 0; i < items; ++i) shift_products(&expected[each * i], amount, 4);
    q.parallel_for(items, [amount, rounds = 4U, data = values.data()](std::size_t i) {
       shift_products(&data[each * i], amount, rounds);
     }).wait_and_throw();
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], expected[i]) << i % each << " by " << amount;
  }
}

DEVICE_TEST(stable_arguments, keep_the_sign_of_a_clamped_difference) {
  specialise("always");
  const auto compute = [](int x, int y, unsigned bit, unsigned word) {
    const std::uint64_t mask = std::uint64_t{1} << (bit & 63) ^ std::uint64_t{word} << (word & 31);
    return x ^ std::max(static_cast<int>(mask) - x, y);
  };
  auto values = make_shared_vector<int>(q, 2 * items, -50);
  for (const unsigned bit : {5, 36}) {
    std::iota(values.begin(), values.begin() + items, 0);
    q.parallel_for(items, [=, word = 3U, data = values.data()](std::size_t i) {
       // The conditions are what makes both arguments worth compiling in.
       if (bit % 7 != 0 && word % 7 != 0) data[i] = compute(data[i], data[items + i], bit, word);
     }).wait_and_throw();
    for (std::size_t i = 0; i < items; ++i) ASSERT_EQ(values[i], compute(static_cast<int>(i), -50, bit, 3)) << bit;
  }
}

struct tuning {
  std::int8_t shift;
  std::int16_t divisor;
  std::uint64_t rounds;
};

constexpr sycl::specialization_id<bool> negates{false};
constexpr sycl::specialization_id<tuning> tuned{tuning{0, 1, 0}};

// There are more combinations than a kernel may have versions.
DEVICE_TEST(stable_arguments, include_specialization_constants) {
  specialise("always");
  auto values = make_shared_vector<int>(q, items);
  for (int step = 0; step < 30; ++step) {
    const tuning wanted{static_cast<std::int8_t>(step % 5 - 2), static_cast<std::int16_t>(7 - step * 2), step % 7U};
    const auto compute = [](int i, const tuning& how, bool negative) {
      for (std::uint64_t round = 0; round < how.rounds; ++round) i = i * 5 / how.divisor + how.shift;
      return negative ? -i : i;
    };
    q.submit([&](sycl::handler& cgh) {
       cgh.set_specialization_constant<negates>(step % 2 != 0);
       cgh.set_specialization_constant<tuned>(wanted);
       cgh.parallel_for(items, [=, data = values.data()](sycl::item<1> item, sycl::kernel_handler kh) {
         data[item] = compute(static_cast<int>(item[0]), kh.get_specialization_constant<tuned>(),
                              kh.get_specialization_constant<negates>());
       });
     }).wait_and_throw();
    for (std::size_t i = 0; i < items; ++i)
      ASSERT_EQ(values[i], compute(static_cast<int>(i), wanted, step % 2 != 0)) << step;
  }
}

/// Arithmetic whose last bits a compiler could change if it knew the arguments. Each `Copy` is a kernel of its own.
template <int Copy> struct inexact {
  static constexpr std::size_t results = 8;

  void operator()(sycl::nd_item<1> item) const {
    float* const mine = out + item.get_global_id(0) * results;
    const float x = 0.37F + static_cast<float>(item.get_global_id(0) % 977) / 7;
    // Without the branch, the product and the sum could be fused.
    float product = x * 1.1F;
    for (int k = 0; k < count % 2; ++k) product = mine[k];
    mine[0] = product + 0.3F;
    // The GPU only approximates these, and a compiler would compute them in its own way.
    const auto length = static_cast<float>(count);
    mine[1] = sycl::rsqrt(length) + sycl::native::log2(length);
    mine[2] = sycl::exp(length / 9);
    mine[3] = sycl::native::divide(x, length);
    mine[4] = sycl::pow(scale, 1 / length);
    mine[5] = x / scale + sycl::native::sin(count > 5 ? scale : x);
    float sum = 0;
    float terms = 0;
    for (int k = 1; k <= count; ++k) {
      sum += sycl::native::exp2(static_cast<float>(k) / 3);
      terms += x / static_cast<float>(k);
    }
    mine[6] = sum;
    mine[7] = terms;
  }

  float* out;
  int count;
  float scale;
};

template <int Copy>
std::vector<std::uint32_t> bits_of(sycl::queue& q, int count, std::size_t groups, int launches = 1) {
  auto values = make_shared_vector<float>(q, groups * 32 * inexact<Copy>::results, 1.5F);
  const sycl::nd_range<1> shape(groups * 32, 32);
  sycl::event last;
  for (int i = 0; i < launches; ++i)
    last = q.parallel_for(shape, last, inexact<Copy>{values.data(), count, 0.7F * count});
  last.wait_and_throw();
  std::vector<std::uint32_t> bits(values.size());
  std::memcpy(bits.data(), values.data(), bits.size() * sizeof(float));
  return bits;
}

DEVICE_TEST(stable_arguments, change_no_bit_of_a_result) {
  // A kernel whose occupancy has been queried keeps to its general code.
  const sycl::kernel_id id = sycl::get_kernel_id<inexact<0>>();
  const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(q.get_context(), {q.get_device()}, {id});
  using sycl::ext::oneapi::experimental::info::kernel_queue_specific::max_num_work_groups;
  ASSERT_GT(bundle.get_kernel(id).ext_oneapi_get_info<max_num_work_groups>(q, sycl::range(32), 0), 0U);

  specialise("always");
  for (int count = 2; count < 42; count += 2) ASSERT_EQ(bits_of<1>(q, count, 8), bits_of<0>(q, count, 8)) << count;
  // Here the new version arrives at some point among the launches.
  specialise("auto");
  const std::vector<std::uint32_t> general = bits_of<0>(q, 14, 128);
  const int rounds = q.get_backend() == sycl::backend::ext_oneapi_cuda ? 200 : 2;
  for (int round = 0; round < rounds; ++round) ASSERT_EQ(bits_of<2>(q, 14, 128, rounds / 2), general) << round;
}

/// Launches grids that no factor divides, in which some work-items return early. Each of the others counts its runs.
template <int Name> void count_runs(const sycl::queue& like, std::size_t groups, unsigned rounds) {
  sycl::queue q(like.get_context(), like.get_device(), sycl::property::queue::in_order());
  constexpr std::size_t rows = 3;
  const std::size_t width = groups * 64;
  unsigned* runs = sycl::malloc_device<unsigned>(rows * width, q);
  q.fill(runs, 0U, rows * width);
  for (unsigned round = 0; round < rounds; ++round) {
    q.parallel_for(sycl::nd_range<2>({rows, width}, {1, 64}), [=](sycl::nd_item<2> item) {
      if (item.get_group(1) % 7 != 0 || item.get_local_id(1) < 5) runs[item.get_global_linear_id()] += 1;
    });
    q.parallel_for(rows * width, [=](std::size_t i) {
      if (i % 3 == 0) runs[i] += 0x10000;
    });
  }
  std::vector<unsigned> found(rows * width);
  q.copy(runs, found.data(), found.size()).wait_and_throw();
  sycl::free(runs, q);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const unsigned each_round = (i % width / 64 % 7 != 0 || i % 64 < 5) + (i % 3 == 0 ? 0x10000 : 0);
    ASSERT_EQ(found[i], rounds * each_round) << i;
  }
}

DEVICE_TEST(coarsened_blocks, run_each_work_item_once) {
  specialise("stress");
  for (const std::size_t groups : {1, 2, 7, 101}) count_runs<0>(q, groups, 1);
  specialise("auto");
  // Here the versions arrive, and are timed, at some point among the launches.
  if (q.get_backend() == sycl::backend::ext_oneapi_cuda) count_runs<1>(q, 20'011, 3000);
}

} // namespace
