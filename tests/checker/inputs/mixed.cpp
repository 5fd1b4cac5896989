// A checked program that also runs unchecked code and OpenMP's threads. Its argument names a fault to make.

#include <sycl/sycl.hpp>

SYCL_EXTERNAL void put(int* place, int value);
sycl::event count_up(sycl::queue& q, char* data, std::size_t count);
void fill_unseen(int* data, std::size_t count);

int main(int argc, char** argv) {
  constexpr int count = 2048;
  const std::string_view fault = argc > 1 ? argv[1] : "";
  sycl::queue q;
  char* bytes = sycl::malloc_device<char>(count, q);
  int* numbers = sycl::malloc_device<int>(count, q);
  int* results = sycl::malloc_shared<int>(count, q);
#pragma omp parallel for num_threads(3)
  for (int i = 0; i < count; ++i) results[i] = 1;

  const sycl::event filled = q.submit([&](sycl::handler& h) { h.host_task([=] { fill_unseen(numbers, count); }); });
  const int shift = fault == "external" ? 1 : 0;
  sycl::event done = q.parallel_for(count, {filled, count_up(q, bytes, count)}, [=](sycl::id<1> i) {
    put(results + (i >> shift), static_cast<char>(numbers[i]) - bytes[i]);
  });
  if (fault != "openmp") done.wait();
  int wrong = 0;
#pragma omp parallel for num_threads(3) reduction(+ : wrong)
  for (int i = 0; i < count; ++i) wrong += results[i] != 0;
  done.wait();
  if (fault == "overflow") wrong += INT_MAX - 1 + argc;
  return fault.empty() && wrong != 0;
}
