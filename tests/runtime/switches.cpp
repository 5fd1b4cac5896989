// FALX_DISABLE: how it is read, and what it changes above the back ends and in OpenCL. tests/cuda has the rest.

#include "cuda/stand_in/stand_in.hpp"
#include "scenario.hpp"

#include <algorithm>
#include <set>

namespace {

/// Expects `is_used`, which runs in a child, to return true unless FALX_DISABLE has that name.
void expect_switch(const char* name, const std::function<bool()>& is_used) {
  SCOPED_TRACE(name);
  EXPECT_CLEAN_EXIT("^1", setenv("FALX_DISABLE", "narrow-ids", 1); std::cerr << is_used());
  EXPECT_CLEAN_EXIT("^0", setenv("FALX_DISABLE", name, 1); std::cerr << is_used());
}

/// Counts the calls to the CUDA driver since the last count whose names have this prefix.
auto cuda_calls(std::string_view start) {
  return std::ranges::count_if(stand_in_cuda::take_calls(),
                               [&](const std::string& call) { return call.starts_with(start); });
}

bool pools_memory() {
  const sycl::queue q = queue_on(backend::cuda);
  sycl::free(sycl::malloc_device(64, q), q);
  return cuda_calls("cuMemFree") == 0;
}

TEST(falx_disable, takes_names_as_people_type_them_and_lists_them_for_an_unknown_one) {
  for (const char* names :
       {"all", " ALL\n", "'Memory_Pool',", "\"narrow-ids, memory-pool\"", "narrow-ids memory-pool;"})
    EXPECT_CLEAN_EXIT("^0", setenv("FALX_DISABLE", names, 1); std::cerr << pools_memory()) << names;
  for (const char* names : {"", " , "})
    EXPECT_CLEAN_EXIT("^1", setenv("FALX_DISABLE", names, 1); std::cerr << pools_memory()) << names;
  EXPECT_CLEAN_EXIT("^11", {
    setenv("FALX_DISABLE", "all,pool", 1);
    for (const char* words : {"\"pool\" is no optimisation", "memory-pool, concurrent-streams"})
      std::cerr << bool(falx::test::throws(sycl::errc::invalid, words, [] { sycl::queue(); }));
  });
}

constexpr sycl::specialization_id<int> constant{1};

TEST(falx_disable, turns_off_what_the_runtime_does_for_every_device) {
  expect_switch("memory-pool", pools_memory);
  expect_switch("concurrent-streams", [] {
    sycl::queue q = queue_on(backend::cuda, {});
    for (int i = 0; i < 2; ++i) increment(q, nullptr);
    return cuda_calls("cuStreamCreate") == 2;
  });
  expect_switch("merged-rows", [] {
    sycl::queue q = queue_on(backend::cuda);
    q.ext_oneapi_memcpy2d(sycl::malloc_device(64, q), 8, sycl::malloc_device(64, q), 16, 4, 3);
    return cuda_calls("cuMemcpy") == 1;
  });
  expect_switch("skipped-copies", [] {
    sycl::queue q = queue_on(backend::cuda);
    const int initial = 1;
    sycl::buffer<int> number(&initial, 1);
    q.submit([&](sycl::handler& h) { h.fill(sycl::accessor(number, h, sycl::write_only, sycl::no_init), 2); });
    return cuda_calls("cuMemcpy") == 0;
  });
  expect_switch("native-graphs", [] {
    sycl::queue q = queue_on(backend::cuda);
    sycl::ext::oneapi::experimental::command_graph graph(q);
    graph.begin_recording(q);
    increment(q, nullptr);
    graph.end_recording();
    q.ext_oneapi_graph(graph.finalize());
    return cuda_calls("cuGraphLaunch") == 1;
  });
  expect_switch("argument-cache", [] {
    sycl::queue q = queue_on(backend::cuda);
    const auto launch = [&, number = shared_zero(q)] {
      q.single_task([=](sycl::kernel_handler h) { *number = h.get_specialization_constant<constant>(); });
      return cuda_calls("cuMemset");
    };
    return launch() != 0 && launch() == 0;
  });
}

TEST(falx_disable, leaves_the_cpu_its_scalar_code) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "this processor runs only scalar code";
#endif
  expect_switch("vector-code", [] {
    unsetenv("FALX_HOST_LEVEL");
    return queue_on(backend::host).get_device().get_info<sycl::info::device::version>() != "baseline";
  });
}

/// UBSan would check these operations, and so take away the promise that they do not overflow.
[[clang::no_sanitize("signed-integer-overflow")]] int unchecked_index(int id, int column) { return id * 3 + column; }

TEST(falx_disable, changes_what_an_opencl_driver_is_given) {
  std::set<std::string> logs;
  for (const char* name : {"", "usual-launch", "native-collectives", "native-float-atomics", "no-wrap-hints",
                           "argument-cache", "short-patterns"}) {
    const scratch_file log;
    EXPECT_CLEAN_EXIT("", {
      setenv("FALX_DISABLE", name, 1);
      setenv("STAND_IN_OPENCL", "gpu", 1);
      setenv("STAND_IN_OPENCL_LOG", log.path.c_str(), 1);
      sycl::queue q = queue_on(backend::opencl);
      auto* values = sycl::malloc_device<float>(64, q);
      q.fill(values, std::array<char, 3>{}, 8);
      for (int i = 0; i < 2; ++i)
        q.parallel_for(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1> item) {
          const float own = values[unchecked_index(static_cast<int>(item.get_global_id(0)), i)];
          using atomic = sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>;
          atomic(*values).fetch_add(sycl::reduce_over_group(item.get_group(), own, sycl::plus<>()));
        });
    });
    EXPECT_TRUE(logs.insert(log.text()).second) << name << " changes nothing of its own";
  }
}

} // namespace
