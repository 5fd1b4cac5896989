// Times Falx's one-device algorithms. cub.cu and standard.cpp time the libraries that they are compared with.

#include "../harness/sycl_session.hpp"
#include "problems.hpp"

#include <falx/algorithms.hpp>

int main(int argc, char** argv) {
  namespace algorithms = falx::algorithms;
  using bench::key;
  bench::sycl_session s(argc, argv);
  bench::reduce_keys(s, [&](const key* in, int n) { return algorithms::reduce(s.queue, in, in + n).get(); });
  bench::scan_keys(s, [&](key* out, const key* in, int n) { algorithms::inclusive_scan(s.queue, in, in + n, out); });
  bench::sort_keys(s, [&](key* keys, int n) { algorithms::sort(s.queue, keys, keys + n); });
  bench::sort_by_comparing(s,
                           [&](key* keys, int n) { algorithms::sort(s.queue, keys, keys + n, bench::by_low_half()); });
}
