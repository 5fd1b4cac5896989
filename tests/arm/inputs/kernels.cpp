// A kernel for each thing that AArch64 does in a way of its own. Each gives a work-item's result, which is compared
// with the host's. The exit status is the number of wrong kernels.

#include "exported.hpp"
#include "launcher.hpp"

#include <cfenv>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <span>

namespace {

namespace oneapi = sycl::ext::oneapi;

/// A group's last gang is not full.
constexpr int group_size = 68, items = 2 * group_size;
int wrong_kernels = 0;

template <typename Function> struct body {
  static constexpr auto kind = falx::detail::kernel_kind::nd_range;
  static constexpr int dimensions = 1;
  Function function;
  double* results;

  void operator()() const {
    const auto id = static_cast<int>(oneapi::this_work_item::get_nd_item<1>().get_global_id(0));
    results[id] = function(id);
  }
};

template <typename Function> void check(const char* name, Function kernel, auto expected) {
  double results[items];
  const body<Function> arguments{kernel, results};
  launch(falx::detail::declare_kernel<Function, body<Function>>(), &arguments, items, group_size);
  for (int id = 0; id < items; ++id) {
    const double wanted = expected(id);
    if (std::abs(results[id] - wanted) <= 1e-6 * std::abs(wanted)) continue;
    std::printf("%s: work-item %d gives %.9g, and not %.9g\n", name, id, results[id], wanted);
    ++wrong_kernels;
    return;
  }
}

void check(const char* name, auto function) { check(name, function, function); }

template <int Size> struct shuffler {
  [[sycl::reqd_sub_group_size(Size)]] double operator()(int id) const {
    const sycl::sub_group lanes = oneapi::this_work_item::get_sub_group();
    const unsigned count = lanes.get_local_linear_range();
    const unsigned other = (lanes.get_local_linear_id() * *factor) % count;
    return sycl::select_from_group(lanes, id, other) + sycl::select_from_group(lanes, 1000.0 * id, other);
  }
  const int* factor;
};

template <int Size> void check_shuffles(const int* numbers) {
  check("shuffles", shuffler<Size>{&numbers[5]}, [](int id) {
    const int lane = id % group_size % Size, first = id - lane;
    return 1001.0 * (first + lane * 5 % std::min(Size, group_size - first % group_size));
  });
}

int element(std::span<const int> all, int index) { return all[index % all.size()]; }

void check_memory(const int* numbers) {
  check("masked loads", [=](int id) { return id % 3 == 0 ? numbers[id] : id < 100 ? numbers[id * 7 % items] : -1; });
  check("inactive lanes", [=](int id) {
    const int* own = id % 2 == 0 ? numbers + id : nullptr;
    return own != nullptr ? *own : 0;
  });
  short scattered[items] = {};
  check(
      "masked stores",
      [to = scattered](int id) {
        if (id % 5 != 0) to[id * 3 % items] = static_cast<short>(id);
        return 0;
      },
      [&](int id) { return scattered[id * 3 % items] - (id % 5 != 0 ? id : 0); });
  int total = 0;
  check(
      "atomics",
      [sum = &total](int id) {
        sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>{* sum} += id;
        return 0;
      },
      [&](int /*id*/) { return total - items * (items - 1) / 2; });
}

void check_conventions(const int* numbers) {
  check("a pointer with a length", [all = std::span(numbers, 7)](int id) { return element(all, id); });
  check("complex numbers", [](int id) { return std::real(std::complex<float>(id, 1) / std::complex<float>(2, id)); });
  check("a quotient with its remainder", [](int id) { return std::ldiv(id, 7).quot * std::div(id, 5).rem; });
  check("an unsigned char", [](int id) { return +static_cast<char>(id + 100); });
  check("another file's function", [](int id) {
    const triple result = rotated({1, 2, static_cast<float>(id)}, {{3, 0, 0, 0, 5}}, static_cast<signed char>(-id));
    return result.x + 10 * result.y + 100 * result.z;
  });
}

void check_arithmetic() {
  check("formulas", [](int id) { return std::exp(id / 16.0F) + std::sin(id / 8.0); });
  check("SLEEF", [](int id) { return std::cbrt(id * 1.0F) + std::atan2(id, 3.0); });
  check("half", [](int id) { return static_cast<float>(sycl::half(id / 7.0F) * sycl::half(id)); });
  check("ilogb", [](int id) { return std::ilogb(static_cast<float>(id)); });
  check("long double", [](int id) {
    std::minstd_rand engine(id + 1);
    return std::generate_canonical<double, 53>(engine);
  });
  std::fesetround(FE_UPWARD);
  check("rounding", [](int id) { return std::nearbyint(id + 0.25F); }, [](int id) { return id; });
  std::fesetround(FE_TONEAREST);
}

} // namespace

int main() {
  int numbers[items];
  std::iota(numbers, numbers + items, 0);
  check_memory(numbers);
  check_shuffles<8>(numbers);
  check_shuffles<16>(numbers);
  check_shuffles<32>(numbers);
  check_conventions(numbers);
  check_arithmetic();
  return wrong_kernels;
}
