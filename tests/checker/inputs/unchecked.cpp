// This file is built without the checker.

#include <sycl/sycl.hpp>

#include <numeric>

SYCL_EXTERNAL void put(int* place, int value) { *place = value; }

sycl::event count_up(sycl::queue& q, char* data, std::size_t count) {
  return q.parallel_for(count, [=](sycl::id<1> i) { data[i] = static_cast<char>(i); });
}

/// As a maths library's host task does.
void fill_unseen(int* data, std::size_t count) { std::iota(data, data + count, 0); }
