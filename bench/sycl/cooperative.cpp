// Kernels whose work-items cooperate. harness/problems.hpp says what each computes.

#include "../harness/problems.hpp"
#include "../harness/sycl_session.hpp"

using bench::group;
using bench::tile;

using global_counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                        sycl::access::address_space::global_space>;
using local_counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                                       sycl::access::address_space::local_space>;

static void with_barriers(bench::session& s, sycl::queue& q) {
  bench::tree_sum(s, [&](int* out, const int* in, int n) {
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<int> sums(group, h);
      h.parallel_for<class tree_sum>(sycl::nd_range<1>(n, group), [=](sycl::nd_item<1> item) {
        const int i = item.get_local_id(0);
        sums[i] = in[item.get_global_id(0)];
        for (int half = group / 2; half > 0; half /= 2) {
          sycl::group_barrier(item.get_group());
          if (i < half) sums[i] += sums[i + half];
        }
        if (i == 0) out[item.get_group(0)] = sums[0];
      });
    });
  });

  bench::tiled_product(s, [&](float* out, const float* a, const float* b, int n) {
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<float, 2> left({tile, tile}, h), right({tile, tile}, h);
      const sycl::nd_range<2> cells(sycl::range<2>(n, n), {tile, tile});
      h.parallel_for<class tiled_product>(cells, [=](sycl::nd_item<2> item) {
        const int y = item.get_local_id(0), x = item.get_local_id(1);
        const int row = item.get_global_id(0), column = item.get_global_id(1);
        float sum = 0;
        for (int start = 0; start < n; start += tile) {
          left[y][x] = a[row * n + start + x];
          right[y][x] = b[(start + y) * n + column];
          sycl::group_barrier(item.get_group());
          for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
          sycl::group_barrier(item.get_group());
        }
        out[row * n + column] = sum;
      });
    });
  });

  bench::bitonic_sort(s, [&](int* out, const int* in, int n) {
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<int> keys(group, h);
      h.parallel_for<class bitonic_sort>(sycl::nd_range<1>(n, group), [=](sycl::nd_item<1> item) {
        const int i = item.get_local_id(0);
        keys[i] = in[item.get_global_id(0)];
        sycl::group_barrier(item.get_group());
        for (int run = 2; run <= group; run *= 2) {
          for (int step = run / 2; step > 0; step /= 2) {
            const int partner = i ^ step;
            if (partner > i) {
              const int own = keys[i], other = keys[partner];
              if ((own > other) == ((i & run) == 0)) {
                keys[i] = other;
                keys[partner] = own;
              }
            }
            sycl::group_barrier(item.get_group());
          }
        }
        out[item.get_global_id(0)] = keys[i];
      });
    });
  });
}

static void with_atomics(bench::session& s, sycl::queue& q) {
  bench::local_histogram(s, [&](int* out, const int* in, int n) {
    q.memset(out, 0, group * sizeof(int));
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<int> bins(group, h);
      const sycl::nd_range<1> items(n / bench::histogram_items, group);
      h.parallel_for<class local_histogram>(items, [=](sycl::nd_item<1> item) {
        const int i = item.get_local_id(0), first = item.get_group(0) * group * bench::histogram_items;
        bins[i] = 0;
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < bench::histogram_items; ++k) local_counter(bins[in[first + k * group + i]]).fetch_add(1);
        sycl::group_barrier(item.get_group());
        global_counter(out[i]).fetch_add(bins[i]);
      });
    });
  });

  bench::global_histogram(s, [&](int* out, const int* in, int n) {
    q.memset(out, 0, bench::global_bins * sizeof(int));
    q.parallel_for<class global_histogram>(sycl::range<1>(n),
                                           [=](sycl::id<1> i) { global_counter(out[in[i]]).fetch_add(1); });
  });
}

static void with_algorithms(bench::session& s, sycl::queue& q) {
  bench::dot_product(s, [&](double* out, const double* a, const double* b, int n) {
    const auto total = sycl::reduction(out, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
    q.parallel_for<class dot_product>(sycl::range<1>(n), total, [=](sycl::id<1> i, auto& sum) { sum += a[i] * b[i]; });
  });

  bench::sub_group_shuffle(s, [&](int* out, const int* in, int n) {
    const auto butterfly = [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
      int sum = in[item.get_global_id(0)];
      for (int mask = 16; mask > 0; mask /= 2) sum += sycl::permute_group_by_xor(item.get_sub_group(), sum, mask);
      out[item.get_global_id(0)] = sum;
    };
    q.parallel_for<class sub_group_shuffle>(sycl::nd_range<1>(n, group), butterfly);
  });

  bench::group_scan(s, [&](int* out, const int* in, int n) {
    q.parallel_for<class group_scan>(sycl::nd_range<1>(n, group), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      out[i] = sycl::exclusive_scan_over_group(item.get_group(), in[i], sycl::plus<>());
    });
  });

  bench::softmax(s, [&](float* out, const float* in, int n) {
    q.parallel_for<class softmax>(sycl::nd_range<1>(n, group), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      const float value = in[i];
      const float weight = sycl::exp(value - sycl::reduce_over_group(item.get_group(), value, sycl::maximum<>()));
      out[i] = weight / sycl::reduce_over_group(item.get_group(), weight, sycl::plus<>());
    });
  });
}

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  with_barriers(s, s.queue);
  with_atomics(s, s.queue);
  with_algorithms(s, s.queue);
}
