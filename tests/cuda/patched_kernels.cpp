// Launches kernels that between them get every patch that the CUDA back end makes to PTX. See patched_ptx.sh.

#include <sycl/sycl.hpp>

namespace {

/// Reverses each group's values through local memory.
template <int Dimensions> void reverse_groups(sycl::queue& q, float* values, sycl::nd_range<Dimensions> shape) {
  q.submit([&](sycl::handler& cgh) {
    const sycl::local_accessor<char> padding(3, cgh);
    const sycl::local_accessor<float, Dimensions> tile(shape.get_local_range(), cgh);
    cgh.parallel_for(shape, [=](sycl::nd_item<Dimensions> item) {
      padding[item.get_local_linear_id() % 3] = 1;
      tile[item.get_local_id()] = values[item.get_global_linear_id()];
      sycl::group_barrier(item.get_group());
      const sycl::id<Dimensions> end = item.get_local_range();
      values[item.get_global_linear_id()] = tile[end - item.get_local_id() - 1] + padding[0];
    });
  });
}

void launch_groups(sycl::queue& q, float* values) {
  reverse_groups<1>(q, values, {64, 32});
  reverse_groups<1>(q, values, {1 << 20, 1024});
  reverse_groups<2>(q, values, {{32, 32}, {8, 16}});
  reverse_groups<3>(q, values, {{64, 64, 64}, {2, 4, 8}});
  q.parallel_for(sycl::nd_range<2>({16, 16}, {4, 8}), [=](sycl::nd_item<2> item) [[sycl::reqd_work_group_size(4, 8)]] {
    values[item.get_global_linear_id()] = sycl::reduce_over_group(item.get_group(), values[0], sycl::plus<>());
  });
}

void launch_ranges(sycl::queue& q, float* out, const float* in, std::size_t count) {
  // The second launch's pointers share an allocation.
  for (const float* source : {in, static_cast<const float*>(out + 1)})
    q.parallel_for(count / 4, [=](std::size_t i) {
      for (std::size_t k = 0; k < 4; ++k) out[4 * i + k] = 2 * source[4 * i + k];
    });
  q.parallel_for(sycl::range(9, 70'000, 3), [=](sycl::item<3> item) { out[item.get_linear_id()] = item[1]; });
  q.parallel_for(64, [=](std::size_t i) {
    float value = i;
    for (std::size_t step = 0; step < count; ++step) value = value * value + 1;
    out[i] = value;
  });
  q.parallel_for(count, sycl::reduction(out, sycl::plus<>()), [=](std::size_t i, auto& sum) { sum += in[i]; });
  q.single_task([=] { sycl::ext::oneapi::experimental::printf("%f\n", *out); });
}

void launch_divisions(sycl::queue& q, float* out, int divisor, bool flag) {
  q.parallel_for(64, [=, wide = std::int64_t{divisor} * 3](std::size_t i) {
    const auto x = static_cast<std::int64_t>(out[i]);
    const std::int64_t sum = static_cast<int>(x) / divisor + x % wide + static_cast<std::uint64_t>(x) / wide;
    if (flag) out[i] = static_cast<float>(sum) * sycl::rsqrt(static_cast<float>(divisor));
  });
}

} // namespace

int main() {
  constexpr std::size_t count = 1 << 22;
  sycl::queue q(sycl::gpu_selector_v, sycl::property::queue::in_order{});
  auto* out = sycl::malloc_device<float>(count + 1, q);
  auto* in = sycl::malloc_device<float>(count, q);
  q.fill(in, sycl::float2(1, 2), count / 2);
  launch_groups(q, out);
  launch_ranges(q, out, in, count);
  launch_divisions(q, out, 7, true);
  q.wait_and_throw();
  sycl::free(in, q);
  sycl::free(out, q);
}
