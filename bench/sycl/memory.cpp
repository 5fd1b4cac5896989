// Kernels bound by memory. harness/problems.hpp says what each computes.

#include "../harness/problems.hpp"
#include "../harness/sycl_session.hpp"

int main(int argc, char** argv) {
  using bench::tile;
  bench::sycl_session s(argc, argv);
  sycl::queue& q = s.queue;

  bench::triad(s, [&](float* out, const float* a, const float* b, int n) {
    q.parallel_for<class triad>(sycl::range<1>(n), [=](sycl::id<1> i) { out[i] = a[i] + 3 * b[i]; });
  });

  bench::stencil_2d(s, [&](float* out, const float* in, int n) {
    q.parallel_for<class stencil_2d>(sycl::range<2>(n, n), [=](sycl::id<2> at) {
      const int y = at[0], x = at[1], i = y * n + x;
      if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
        out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
      else
        out[i] = in[i];
    });
  });

  bench::stencil_3d(s, [&](float* out, const float* in, int n) {
    const sycl::nd_range<3> cells(sycl::range<3>(n, n, n), {2, 4, 32});
    q.parallel_for<class stencil_3d>(cells, [=](sycl::nd_item<3> item) {
      const int z = item.get_global_id(0), y = item.get_global_id(1), x = item.get_global_id(2);
      const int plane = n * n, i = z * plane + y * n + x;
      float sum = 0;
      if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
        sum = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - plane] + in[i + plane] - 6 * in[i];
      out[i] = sum;
    });
  });

  bench::transpose(s, [&](float* out, const float* in, int n) {
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<float, 2> block({tile, tile + 1}, h);
      h.parallel_for<class transpose>(sycl::nd_range<2>(sycl::range<2>(n, n), {tile, tile}),
                                      [=](sycl::nd_item<2> item) {
                                        const int y = item.get_local_id(0), x = item.get_local_id(1);
                                        const int top = item.get_group(0) * tile, left = item.get_group(1) * tile;
                                        block[y][x] = in[(top + y) * n + left + x];
                                        sycl::group_barrier(item.get_group());
                                        out[(left + y) * n + top + x] = block[x][y];
                                      });
    });
  });

  bench::gather(s, [&](float* out, const float* table, const int* index, int n) {
    q.parallel_for<class gather>(sycl::range<1>(n), [=](sycl::id<1> i) { out[i] = table[index[i]]; });
  });

  bench::sparse_product(
      s, [&](float* out, const int* starts, const int* columns, const float* values, const float* x, int n) {
        q.parallel_for<class sparse_product>(sycl::nd_range<1>(n, bench::group), [=](sycl::nd_item<1> item) {
          const int row = item.get_global_id(0);
          float sum = 0;
          for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
          out[row] = sum;
        });
      });

  bench::vectors(s, [&](float* out, const float* in, int n) {
    q.parallel_for<class vectors>(sycl::range<1>(n), [=](sycl::id<1> i) {
      const sycl::float4 v = reinterpret_cast<const sycl::float4*>(in)[i];
      const sycl::float4 reversed = v.swizzle<3, 2, 1, 0>();
      reinterpret_cast<sycl::float4*>(out)[i] = v * reversed + sycl::dot(v, v);
    });
  });
}
