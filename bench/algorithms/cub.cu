// CUB's device-wide algorithms. Their temporary memory is allocated once, outside the timing.

#include "../harness/cuda_session.cuh"
#include "problems.hpp"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

int main(int argc, char** argv) {
  using bench::check;
  using bench::key;
  bench::cuda_session s(argc, argv);
  std::size_t bytes = std::size_t{1} << 30;
  void* temporary = nullptr;
  key* spare = nullptr;
  check(cudaMalloc(&temporary, bytes));
  check(cudaMalloc(&spare, bytes));

  bench::reduce_keys(s, [&](const key* in, int n) {
    check(cub::DeviceReduce::Sum(temporary, bytes, in, spare, n, s.stream));
    key sum = 0;
    s.copy(&sum, spare, sizeof sum);
    return sum;
  });
  bench::scan_keys(s, [&](key* out, const key* in, int n) {
    check(cub::DeviceScan::InclusiveSum(temporary, bytes, in, out, n, s.stream));
    s.wait();
  });
  bench::sort_keys(s, [&](key* keys, int n) {
    cub::DoubleBuffer<key> sides(keys, spare); // The number of passes is even, so the result is in `keys`.
    check(cub::DeviceRadixSort::SortKeys(temporary, bytes, sides, n, 0, 32, s.stream));
    s.wait();
  });
  bench::sort_by_comparing(s, [&](key* keys, int n) {
    check(cub::DeviceMergeSort::StableSortKeys(temporary, bytes, keys, n, bench::by_low_half(), s.stream));
    s.wait();
  });
}
