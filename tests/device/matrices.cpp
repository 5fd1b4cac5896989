// sycl_ext_oneapi_matrix. The inputs are small integers, so every device's results are exact.

#include "support/device_test.hpp"

#include <gmock/gmock.h>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using namespace syclex::matrix;
using falx::test::make_shared_vector;
using precision::tf32;
using std::size_t;
using sycl::half;
using sycl::sub_group;
using sycl::ext::oneapi::bfloat16;

constexpr layout by_rows = layout::row_major;
constexpr layout by_columns = layout::col_major;

template <typename T> using stored = std::conditional_t<std::is_same_v<T, tf32>, float, T>;
template <typename T, size_t Rows, size_t Columns>
using accumulator = joint_matrix<sub_group, T, use::accumulator, Rows, Columns>;

template <typename T> auto pointer(T* address) { return sycl::raw_generic_ptr<T>(address); }

template <typename T> constexpr matrix_type type_of = matrix_type::sint32;
template <> constexpr matrix_type type_of<half> = matrix_type::fp16;
template <> constexpr matrix_type type_of<bfloat16> = matrix_type::bf16;
template <> constexpr matrix_type type_of<tf32> = matrix_type::tf32;
template <> constexpr matrix_type type_of<float> = matrix_type::fp32;
template <> constexpr matrix_type type_of<double> = matrix_type::fp64;
template <> constexpr matrix_type type_of<std::int8_t> = matrix_type::sint8;
template <> constexpr matrix_type type_of<std::uint8_t> = matrix_type::uint8;

std::vector<combination> combinations_of(const sycl::queue& q) {
  return q.get_device().get_info<syclex::info::device::matrix_combinations>();
}

template <typename A, typename B, typename C, typename D>
bool is_listed(const sycl::queue& q, size_t m, size_t n, size_t k) {
  return std::ranges::any_of(combinations_of(q), [&](const combination& each) {
    return each.atype == type_of<A> && each.btype == type_of<B> && each.ctype == type_of<C> &&
           each.dtype == type_of<D> &&
           ((each.msize == m && each.nsize == n && each.ksize == k) ||
            (m <= each.max_msize && n <= each.max_nsize && k <= each.max_ksize));
  });
}

/// Checks that the submission is refused, and returns the message.
std::string refusal_of(auto submit) {
  try {
    submit();
    ADD_FAILURE() << "the kernel was not refused";
  } catch (const sycl::exception& error) {
    EXPECT_EQ(error.code(), sycl::errc::kernel_not_supported) << error.what();
    return error.what();
  }
  return {};
}

template <typename T> auto random_elements(sycl::queue& q, size_t count, unsigned seed) {
  auto values = make_shared_vector<T>(q, count);
  for (T& value : values) {
    seed = seed * 1664525 + 1013904223;
    const int number = static_cast<int>(seed >> 24);
    value = static_cast<T>(std::is_integral_v<T> ? number : number % 7 - 3);
  }
  return values;
}

size_t offset(layout order, size_t row, size_t column, size_t stride) {
  return order == by_rows ? row * stride + column : column * stride + row;
}

/// Loads an operand that is stored in either order.
template <typename T, use Use, size_t Rows, size_t Columns>
void load(sub_group group, joint_matrix<sub_group, T, Use, Rows, Columns, by_rows>& result, const stored<T>* memory,
          size_t stride, layout order) {
  if (order == by_rows) return joint_matrix_load(group, result, pointer(memory), stride);
  joint_matrix<sub_group, T, Use, Rows, Columns, by_columns> turned;
  joint_matrix_load(group, turned, pointer(memory), stride);
  joint_matrix_copy(group, turned, result);
}

constexpr size_t side = 48;
constexpr size_t area = side * side;

/// Computes a product in each of 8 work-groups. The bits of a group's id choose the order of A and C, that of B and D,
/// and whether A and B come from local memory.
template <typename A, typename B, typename C, typename D, size_t M, size_t N, size_t K, size_t Width>
void submit_products(sycl::queue& q, D* d, const stored<A>* a, const stored<B>* b, const C* c, size_t stride) {
  q.submit([&](sycl::handler& cgh) {
     const sycl::local_accessor<stored<A>> near_a(area, cgh);
     const sycl::local_accessor<stored<B>> near_b(area, cgh);
     cgh.parallel_for(sycl::nd_range<1>(8 * Width, Width),
                      [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Width)]] {
                        const sub_group group = item.get_sub_group();
                        const size_t id = item.get_group(0);
                        const auto first = static_cast<layout>(id % 2), second = static_cast<layout>(id / 2 % 2);
                        for (size_t i = item.get_local_id(0); i < stride * side; i += Width) {
                          near_a[i] = a[i];
                          near_b[i] = b[i];
                        }
                        sycl::group_barrier(item.get_group());
                        joint_matrix<sub_group, A, use::a, M, K, by_rows> left;
                        joint_matrix<sub_group, B, use::b, K, N, by_rows> right;
                        const auto load_both = [&](const stored<A>* from_a, const stored<B>* from_b) {
                          load(group, left, from_a, stride, first);
                          load(group, right, from_b, stride, second);
                        };
                        if (id < 4)
                          load_both(a, b);
                        else
                          load_both(&near_a[0], &near_b[0]);
                        accumulator<C, M, N> addend;
                        accumulator<D, M, N> result;
                        joint_matrix_load(group, addend, pointer(c), stride, first);
                        joint_matrix_mad(group, result, left, right, addend);
                        joint_matrix_store(group, result, pointer(d + id * area), stride, second);
                      });
   }).wait_and_throw();
}

/// A device must compute the product if it lists the combination, and otherwise refuse it.
template <typename A, typename B, typename C, typename D, size_t M, size_t N, size_t K, size_t Width = 32>
void check_product(sycl::queue& q) {
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  const auto a = random_elements<stored<A>>(q, area, 1);
  const auto b = random_elements<stored<B>>(q, area, 2);
  const auto c = random_elements<C>(q, area, 3);
  const D untouched = 99;
  auto d = make_shared_vector<D>(q, 8 * area);
  const auto submit = [&](size_t stride) {
    std::ranges::fill(d, untouched);
    submit_products<A, B, C, D, M, N, K, Width>(q, d.data(), a.data(), b.data(), c.data(), stride);
  };
  if (!is_listed<A, B, C, D>(q, M, N, K) || (Width != 32 && q.get_backend() == sycl::backend::cuda))
    return static_cast<void>(refusal_of([&] { submit(side); }));

  // The specification restricts the strides of half and float, and no others.
  const size_t odd_stride = std::is_same_v<A, half> ? 40 : std::is_same_v<C, float> ? 36 : 37;
  for (const size_t stride : {side, odd_stride}) {
    submit(stride);
    std::vector<double> expected(d.size(), untouched);
    for (size_t id = 0; id < 8; ++id)
      for (size_t cell = 0; cell < M * N; ++cell) {
        const auto first = static_cast<layout>(id % 2), second = static_cast<layout>(id / 2 % 2);
        const size_t i = cell / N, j = cell % N;
        double& sum = expected[id * area + offset(second, i, j, stride)] = c[offset(first, i, j, stride)];
        for (size_t k = 0; k < K; ++k)
          sum += static_cast<double>(a[offset(first, i, k, stride)]) * b[offset(second, k, j, stride)];
      }
    const auto wrong = std::ranges::mismatch(d, expected, {}, [](D value) -> double { return value; }).in1 - d.begin();
    EXPECT_EQ(wrong, std::ssize(d)) << "in work-group " << wrong / area << ", with a stride of " << stride;
  }
}

template <typename Operand, typename C, typename D = C> void check_three_shapes(sycl::queue& q) {
  check_product<Operand, Operand, C, D, 16, 16, 16>(q);
  check_product<Operand, Operand, C, D, 8, 32, 16>(q);
  check_product<Operand, Operand, C, D, 32, 8, 16>(q);
}

DEVICE_TEST(joint_matrix_mad, multiplies_halves) {
  check_three_shapes<half, float>(q);
  check_three_shapes<half, half>(q);
  check_three_shapes<half, float, half>(q);
  check_three_shapes<half, half, float>(q);
}

DEVICE_TEST(joint_matrix_mad, multiplies_bytes) {
  check_three_shapes<std::int8_t, int>(q);
  check_three_shapes<std::uint8_t, int>(q);
}

DEVICE_TEST(joint_matrix_mad, multiplies_bfloat16_tf32_and_double) {
  check_three_shapes<bfloat16, float>(q);
  check_product<tf32, tf32, float, float, 16, 16, 8>(q);
  check_product<double, double, double, double, 8, 8, 4>(q);
}

DEVICE_TEST(joint_matrix_mad, takes_other_types_shapes_and_sub_groups_in_the_portable_form) {
  check_product<std::int8_t, std::uint8_t, int, int, 8, 16, 32, 16>(q);
  check_product<std::uint8_t, std::int8_t, int, int, 7, 13, 21>(q);
  check_product<bfloat16, bfloat16, bfloat16, bfloat16, 1, 33, 3, 8>(q);
  check_product<bfloat16, bfloat16, float, bfloat16, 8, 8, 16, 8>(q);
  check_product<bfloat16, bfloat16, bfloat16, float, 16, 16, 16>(q);
}

void in_one_sub_group(sycl::queue& q, auto body) {
  q.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
     body(item.get_sub_group());
   }).wait_and_throw();
}

#define REQUIRE_BFLOAT16_PRODUCTS()                                                                                    \
  if (!is_listed<bfloat16, bfloat16, float, float>(q, 16, 16, 16)) GTEST_SKIP() << "the device multiplies no bfloat16"

DEVICE_TEST(joint_matrix_apply, visits_each_element_once_and_pairs_equal_positions) {
  REQUIRE_BFLOAT16_PRODUCTS();
  const auto bytes = random_elements<std::int8_t>(q, 256, 1);
  auto reals = make_shared_vector<bfloat16>(q, 256);
  std::ranges::copy(bytes, reals.begin());
  auto counts = make_shared_vector<int>(q, 3);
  in_one_sub_group(q, [bytes = bytes.data(), reals = reals.data(), counts = counts.data()](sub_group group) {
    joint_matrix<sub_group, std::int8_t, use::a, 16, 16, by_rows> narrow;
    joint_matrix<sub_group, bfloat16, use::a, 16, 16, by_rows> wide;
    joint_matrix<sub_group, std::int8_t, use::b, 16, 8, by_columns> filled;
    joint_matrix_prefetch<16, 16>(group, reals, 16, by_rows, syclex::properties{syclex::prefetch_hint_L2});
    joint_matrix_prefetch<16, 16>(group, bytes, 16, by_columns);
    joint_matrix_load(group, narrow, pointer(bytes), 16);
    joint_matrix_load(group, wide, syclex::annotated_ptr(reals, syclex::properties{syclex::alignment<16>}), 16);
    joint_matrix_fill(group, filled, 3);
    int own[3] = {};
    joint_matrix_apply(group, filled, [&](std::int8_t& x) { own[0] += x; });
    joint_matrix_apply(group, narrow, wide, [&](std::int8_t& x, bfloat16& y) { own[1] += x == y, y = -y; });
    joint_matrix_apply(group, wide, narrow, [&](bfloat16& y, std::int8_t& x) { own[2] += x == -y; });
    for (int i = 0; i < 3; ++i) {
      const int sum = sycl::reduce_over_group(group, own[i], sycl::plus<>());
      if (group.leader()) counts[i] = sum;
    }
  });
  EXPECT_THAT(counts, testing::ElementsAre(3 * 16 * 8, 256, 256));
}

/// Copies an accumulator to an operand and back, and also multiplies that operand by a matrix of ones.
template <typename T, typename Sum, use Use, size_t M, size_t N, size_t K> void check_copy(sycl::queue& q) {
  constexpr size_t rows = Use == use::a ? M : K, columns = Use == use::a ? K : N;
  static_assert(rows == M && columns == N);
  const auto source = random_elements<Sum>(q, M * N, 1);
  auto results = make_shared_vector<Sum>(q, 2 * M * N);
  in_one_sub_group(q, [source = source.data(), results = results.data()](sub_group group) {
    accumulator<Sum, M, N> sum, back;
    joint_matrix<sub_group, T, use::a, M, K, by_columns> left;
    joint_matrix<sub_group, T, use::b, K, N, by_rows> right;
    joint_matrix_fill(group, left, 1);
    joint_matrix_fill(group, right, 1);
    auto& operand = std::get<static_cast<size_t>(Use)>(std::tie(left, right));
    joint_matrix_load(group, sum, pointer(source), N, by_rows);
    joint_matrix_copy(group, sum, operand);
    joint_matrix_copy(group, operand, back);
    joint_matrix_store(group, back, syclex::annotated_ptr(results) + M * N, N, by_rows);
    joint_matrix_fill(group, sum, 0);
    joint_matrix_mad(group, sum, left, right, sum);
    joint_matrix_store(group, sum, pointer(results), N, by_rows);
  });
  for (size_t cell = 0; cell < M * N; ++cell) {
    Sum total = 0;
    for (size_t k = 0; k < K; ++k) total += source[Use == use::a ? cell / N * N + k : k * N + cell % N];
    ASSERT_EQ(results[cell], total) << __PRETTY_FUNCTION__ << " at " << cell;
    ASSERT_EQ(results[M * N + cell], source[cell]) << __PRETTY_FUNCTION__ << " at " << cell;
  }
}

DEVICE_TEST(joint_matrix_copy, converts_between_uses_and_types) {
  REQUIRE_BFLOAT16_PRODUCTS();
  check_copy<bfloat16, float, use::a, 16, 16, 16>(q);
  check_copy<bfloat16, float, use::b, 16, 16, 16>(q);
  check_copy<std::uint8_t, int, use::a, 16, 16, 16>(q);
  check_copy<std::uint8_t, int, use::b, 16, 16, 16>(q);
}

DEVICE_TEST(tf32, is_truncated_unless_it_is_rounded_first) {
  REQUIRE_BFLOAT16_PRODUCTS();
  auto results = make_shared_vector<float>(q, 2 * 256);
  in_one_sub_group(q, [results = results.data()](sub_group group) {
    using params = matrix_params<syclex::architecture::nvidia_gpu_sm_80, tf32, tf32, float>;
    params::joint_matrix_a<sub_group, by_rows> left;
    params::joint_matrix_b<sub_group, by_rows> right;
    params::joint_matrix_c<sub_group> zeros;
    params::joint_matrix_d<sub_group> sum;
    joint_matrix_fill(group, left, 1 + 0x3p-11F);
    joint_matrix_fill(group, right, 0.125F);
    joint_matrix_fill(group, zeros, 0);
    for (float* result : {results, results + 256}) {
      joint_matrix_mad(group, sum, left, right, zeros);
      joint_matrix_store(group, sum, pointer(result), 16, by_rows);
      joint_matrix_apply(group, left, [](float& x) { x = round_to_tf32(x); });
    }
  });
  EXPECT_EQ(results.front(), 1 + 0x1p-10F);
  EXPECT_EQ(results.back(), 1 + 0x2p-10F);
  EXPECT_EQ(round_to_tf32(1 + 0x1p-11F), 1);
  EXPECT_EQ(round_to_tf32(std::numeric_limits<float>::max()), std::numeric_limits<float>::infinity());
  EXPECT_TRUE(std::isnan(round_to_tf32(sycl::bit_cast<float>(0x7f800001))));
}

DEVICE_TEST(matrix_combinations, are_discrete_on_tensor_cores_and_continuous_elsewhere) {
  const bool has_tensor_cores = q.get_backend() == sycl::backend::cuda;
  EXPECT_FALSE(combinations_of(q).empty());
  EXPECT_EQ((is_listed<half, half, float, float>(q, 16, 16, 16)), q.get_device().has(sycl::aspect::fp16));
  for (const combination& each : combinations_of(q)) {
    EXPECT_EQ(each.msize * each.nsize * each.ksize != 0, has_tensor_cores);
    EXPECT_EQ(each.max_msize + each.max_nsize + each.max_ksize == 0, has_tensor_cores);
  }
}

using double_params = matrix_params<syclex::architecture::nvidia_gpu_sm_90, double, double, double>;
static_assert(double_params::M == 8 && double_params::N == 8 && double_params::K == 4);
static_assert(matrix_params<syclex::architecture::nvidia_gpu_sm_70, half, half, float, half, 32, 8, 16>::M == 32);
static_assert(matrix_params<syclex::architecture::x86_64, std::int8_t, std::uint8_t, int, int, 3, 5, 64>::N == 5);
static_assert(SYCL_EXT_ONEAPI_MATRIX == 1);

} // namespace
