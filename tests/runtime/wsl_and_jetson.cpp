// The runtime on machines where the host faults on managed memory while any kernel runs, as the stand-in driver does.

#include "scenario.hpp"

#include <falx/algorithms.hpp>

#include <gtest/gtest.h>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;

TEST(wsl_and_jetson, the_host_and_its_tasks_may_use_shared_memory_while_another_queues_kernel_runs) {
  for (const char* machine : {"wsl", "orin"})
    EXPECT_CLEAN_EXIT("^1 3 0$", {
      setenv("STAND_IN_CUDA_MACHINE", machine, 1);
      sycl::queue busy = queue_on(backend::cuda);
      sycl::queue q = queue_on(backend::cuda);
      int* const others = shared_zero(busy);
      increment(busy, others);
      int* const number = shared_zero(q);
      q.prefetch(number, sizeof(int));
      q.mem_advise(number, sizeof(int), 1);
      q.fill(number, 1, 1);
      on_host(q, [=] { *number *= 2; }).wait();
      sycl::buffer(number, sycl::range(1)).get_host_access()[0] += 1;
      std::cerr << (sycl::get_pointer_type(number, q.get_context()) == sycl::usm::alloc::shared) << ' ' << *number
                << ' ' << q.get_device().has(sycl::aspect::usm_atomic_shared_allocations);
    });
}

TEST(wsl_and_jetson, falx_touches_no_managed_memory_on_the_host_and_its_waits_give_that_back) {
  EXPECT_CLEAN_EXIT("^7 7$", {
    setenv("STAND_IN_CUDA_MACHINE", "wsl", 1);
    setenv("FALX_CUDA_MALLOC_SHARED", "managed", 1);
    sycl::queue busy = queue_on(backend::cuda);
    sycl::queue q = queue_on(backend::cuda, {});
    int* const others = shared_zero(busy);
    increment(busy, others);
    sycl::free(sycl::malloc_shared<int>(100, q), q);
    int* const numbers = sycl::malloc_shared<int>(100, q);
    int* const sum = static_cast<int*>(syclex::async_malloc(q, sycl::usm::alloc::shared, sizeof(int)));
    q.fill(numbers, 7, 100).wait();
    q.parallel_for(sycl::range(100), sycl::reduction(sum, sycl::plus<>()),
                   [=](sycl::id<1> i, auto& total) { total += numbers[i]; });
    falx::algorithms::inclusive_scan(q, numbers, numbers + 100, numbers);
    int copied = 0;
    q.copy(numbers + 99, &copied, 1);
    for (int i = 0; i < 3; ++i) increment(q, numbers + i);
    q.wait();
    busy.wait();
    std::cerr << copied << ' ' << numbers[99];
  });
}

TEST(wsl_and_jetson, the_pool_gives_pinned_memory_back_before_shared_memory_runs_out) {
  EXPECT_CLEAN_EXIT("^10$", {
    setenv("STAND_IN_CUDA_MACHINE", "wsl", 1);
    setenv("STAND_IN_CUDA_PINNED_MIB", "8", 1);
    const sycl::queue q = queue_on(backend::cuda);
    sycl::free(sycl::malloc_host(6 << 20, q), q);
    std::cerr << (sycl::malloc_shared(7 << 20, q) != nullptr) << (sycl::malloc_shared(2 << 20, q) != nullptr);
  });
}

} // namespace
