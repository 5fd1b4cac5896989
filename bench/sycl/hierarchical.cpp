// Hierarchical kernels. Each is compared with its nd_range twin of the same name, in cooperative.cpp.

#include "../harness/problems.hpp"
#include "../harness/sycl_session.hpp"

using bench::group;
using bench::tile;

template <sycl::memory_scope Scope> using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, Scope>;

template <int D, typename F>
static void for_groups(sycl::queue& q, sycl::range<D> groups, sycl::range<D> size, F body) {
  q.submit([&](sycl::handler& h) { h.parallel_for_work_group(groups, size, body); });
}

static void with_sizes(bench::session& s, sycl::queue& q) {
  bench::tree_sum(s, [&](int* out, const int* in, int n) {
    for_groups<1>(q, n / group, group, [=](sycl::group<1> g) {
      int sums[group];
      g.parallel_for_work_item([&](sycl::h_item<1> item) { sums[item.get_local_id(0)] = in[item.get_global_id(0)]; });
      for (int half = group / 2; half > 0; half /= 2)
        g.parallel_for_work_item(sycl::range<1>(half), [&](sycl::h_item<1> item) {
          sums[item.get_local_id(0)] += sums[item.get_local_id(0) + half];
        });
      out[g.get_group_id(0)] = sums[0];
    });
  });

  bench::tiled_product(s, [&](float* out, const float* a, const float* b, int n) {
    for_groups(q, sycl::range<2>(n / tile, n / tile), {tile, tile}, [=](sycl::group<2> g) {
      float left[tile][tile], right[tile][tile];
      sycl::private_memory<float, 2> sum(g);
      g.parallel_for_work_item([&](sycl::h_item<2> item) { sum(item) = 0; });
      for (int start = 0; start < n; start += tile) {
        g.parallel_for_work_item([&](sycl::h_item<2> item) {
          const int y = item.get_local_id(0), x = item.get_local_id(1);
          const int row = item.get_global_id(0), column = item.get_global_id(1);
          left[y][x] = a[row * n + start + x];
          right[y][x] = b[(start + y) * n + column];
        });
        g.parallel_for_work_item([&](sycl::h_item<2> item) {
          for (int k = 0; k < tile; ++k) sum(item) += left[item.get_local_id(0)][k] * right[k][item.get_local_id(1)];
        });
      }
      g.parallel_for_work_item([&](sycl::h_item<2> item) { out[item.get_global().get_linear_id()] = sum(item); });
    });
  });

  bench::bitonic_sort(s, [&](int* out, const int* in, int n) {
    for_groups<1>(q, n / group, group, [=](sycl::group<1> g) {
      int keys[group];
      g.parallel_for_work_item([&](sycl::h_item<1> item) { keys[item.get_local_id(0)] = in[item.get_global_id(0)]; });
      for (int run = 2; run <= group; run *= 2)
        for (int step = run / 2; step > 0; step /= 2)
          g.parallel_for_work_item([&](sycl::h_item<1> item) {
            const int i = item.get_local_id(0), partner = i ^ step;
            if (partner > i && (keys[i] > keys[partner]) == ((i & run) == 0)) std::swap(keys[i], keys[partner]);
          });
      g.parallel_for_work_item([&](sycl::h_item<1> item) { out[item.get_global_id(0)] = keys[item.get_local_id(0)]; });
    });
  });
}

/// The launch gives no size for its work-groups, and the kernel has only logical ranges.
static void without_size(bench::session& s, sycl::queue& q) {
  bench::local_histogram(s, [&](int* out, const int* in, int n) {
    q.memset(out, 0, group * sizeof(int));
    q.submit([&](sycl::handler& h) {
      h.parallel_for_work_group(sycl::range<1>(n / bench::histogram_items / group), [=](sycl::group<1> g) {
        const sycl::range<1> items(group);
        const int* const own = in + g.get_group_id(0) * group * bench::histogram_items;
        int bins[group];
        g.parallel_for_work_item(items, [&](sycl::h_item<1> item) { bins[item.get_local_id(0)] = 0; });
        g.parallel_for_work_item(items, [&](sycl::h_item<1> item) {
          for (int k = 0; k < bench::histogram_items; ++k)
            counter<sycl::memory_scope::work_group>(bins[own[k * group + item.get_local_id(0)]]).fetch_add(1);
        });
        g.parallel_for_work_item(items, [&](sycl::h_item<1> item) {
          counter<sycl::memory_scope::device>(out[item.get_local_id(0)]).fetch_add(bins[item.get_local_id(0)]);
        });
      });
    });
  });
}

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  with_sizes(s, s.queue);
  without_size(s, s.queue);
}
