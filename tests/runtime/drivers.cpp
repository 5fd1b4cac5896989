// The runtime over vendors' drivers that run out of memory, fail, or are left behind by a fork.

#include "cuda/stand_in/stand_in.hpp"
#include "hip/stand_in/stand_in.hpp"
#include "image/amdgcn_abi.hpp"
#include "scenario.hpp"
#include "stand_in_opencl/machine.hpp"
#include "support/random_graph.hpp"

#include <gmock/gmock.h>

/// A forked child abandons its parent's objects on purpose.
static bool in_forked_child = false;
extern "C" FALX_EXPORT int __lsan_is_turned_off() { return in_forked_child; }

namespace {

namespace syclex = sycl::ext::oneapi::experimental;

TEST(pool, reuses_memory_and_gives_it_back_before_an_allocation_fails) {
  EXPECT_CLEAN_EXIT("^110", {
    setenv("STAND_IN_CUDA_MIB", "64", 1);
    const sycl::queue q = queue_on(backend::cuda);
    void* small = sycl::malloc_device(3 << 20, q);
    sycl::free(small, q);
    void* again = sycl::malloc_device(3 << 20, q);
    sycl::free(again, q);
    std::cerr << (again == small) << (sycl::malloc_device(63 << 20, q) != nullptr);
    std::cerr << (sycl::malloc_device(2 << 20, q) != nullptr);
  });
}

TEST(async_pool, gives_its_spare_memory_back_before_an_allocation_fails) {
  EXPECT_CLEAN_EXIT("^11", {
    setenv("STAND_IN_CUDA_MIB", "64", 1);
    const sycl::queue q = queue_on(backend::cuda);
    const syclex::memory_pool pool(q, sycl::usm::alloc::device,
                                   syclex::properties{syclex::property::memory_pool::initial_threshold(64 << 20)});
    syclex::async_free(q, syclex::async_malloc_from_pool(q, 40 << 20, pool));
    q.wait();
    std::cerr << (pool.get_reserved_size_current() == 40 << 20) << (sycl::malloc_device(50 << 20, q) != nullptr);
  });
}

TEST(cuda, only_a_queue_of_high_priority_gets_such_a_stream) {
  namespace hint = sycl::ext::oneapi::property::queue;
  // Each queue is gone before the next is made, so its stream is there to be reused.
  EXPECT_CLEAN_EXIT("^cuStreamCreateWithPriority -5;cuStreamCreate;;;$", {
    for (const sycl::property_list& properties :
         {sycl::property_list(hint::priority_high()), {hint::priority_low()}, {hint::priority_high()}, {}}) {
      sycl::queue q = queue_on(backend::cuda, properties);
      q.ext_oneapi_submit_barrier().wait();
      for (const std::string& call : stand_in_cuda::take_calls())
        if (call.starts_with("cuStreamCreate")) std::cerr << call;
      std::cerr << ';';
    }
  });
  EXPECT_CLEAN_EXIT("^1", std::cerr << bool(falx::test::throws(sycl::errc::invalid, "only one of priority_low", [] {
                            queue_on(backend::cuda, {hint::priority_low(), hint::priority_high()});
                          })));
}

TEST(cuda, native_commands_and_pools_do_not_wait_for_a_running_kernel) {
  EXPECT_CLEAN_EXIT("^110, held up 0, 1", {
    sycl::queue q = queue_on(backend::cuda);
    int* number = shared_zero(q);
    increment(q, number);
    stand_in_cuda::prolong_next_kernel();
    increment(q, number);
    std::atomic<int> calls = 0;
    const auto call = [&](sycl::handler& h) {
      h.ext_codeplay_enqueue_native_command([&](sycl::interop_handle& native) {
        calls += native.get_native_queue<backend::cuda>() == sycl::get_native<backend::cuda>(q);
      });
    };
    q.submit(call);
    void* first = syclex::async_malloc(q, sycl::usm::alloc::device, 1000);
    syclex::async_free(q, first);
    std::cerr << calls << (syclex::async_malloc(q, sycl::usm::alloc::device, 1000) == first) << q.khr_empty();
    // This kernel's module cannot be loaded yet, so the next command goes through the backlog.
    q.single_task([=] { *number = 5; });
    q.submit(call);
    const int before_the_load = calls;
    std::cerr << ", held up " << stand_in_cuda::end_kernel();
    q.wait();
    std::cerr << ", " << calls - before_the_load;
  });
}

/// Releases what `sycl::get_native` gave.
template <auto Release, typename Handle> auto released_by(Handle handle) {
  return std::unique_ptr<std::remove_pointer_t<Handle>, decltype([](Handle each) { Release(each); })>(handle);
}

class doing_nothing;

sycl::kernel own_kernel(sycl::queue& q) {
  q.single_task<doing_nothing>([] {});
  return sycl::get_kernel_bundle<doing_nothing, sycl::bundle_state::executable>(q.get_context())
      .get_kernel<doing_nothing>();
}

template <backend Which, typename Geometry>
void use_gpu_objects(sycl::queue& q, const sycl::event& earlier, int* memory) {
  const sycl::kernel native = sycl::make_kernel<Which>(sycl::get_native<Which>(own_kernel(q)), q.get_context());
  const sycl::event adopted = sycl::make_event<Which>(sycl::get_native<Which>(earlier), q.get_context());
  q.submit([&](sycl::handler& h) {
    h.depends_on(adopted);
    h.set_args(memory, Geometry{});
    h.parallel_for(sycl::range(96), native);
  });
}

void use_opencl_objects(sycl::queue& q, const sycl::event& earlier, int* memory) {
  constexpr auto opencl = backend::opencl;
  const sycl::context owner = q.get_context();
  const auto context = released_by<clReleaseContext>(sycl::get_native<opencl>(owner));
  const auto program = released_by<clReleaseProgram>(clCreateProgramWithIL(context.get(), "", 0, nullptr));
  if (!program) throw sycl::exception(sycl::errc::runtime, "CL_OUT_OF_RESOURCES");
  const auto bundle = sycl::link(sycl::make_kernel_bundle<opencl, sycl::bundle_state::object>(program.get(), owner));
  const auto kernel =
      released_by<clReleaseKernel>(sycl::get_native<opencl>(bundle.get_kernel(bundle.get_kernel_ids().at(0))));
  const auto event = released_by<clReleaseEvent>(sycl::get_native<opencl>(earlier).at(0));
  sycl::buffer<int> own(4);
  const auto object = released_by<clReleaseMemObject>(sycl::get_native<opencl>(own).at(0));
  auto adopted = sycl::make_buffer<opencl, int>(object.get(), owner, sycl::make_event<opencl>(event.get(), owner));
  q.submit([&](sycl::handler& h) {
    h.set_args(memory, sycl::accessor(adopted, h, sycl::read_only));
    h.parallel_for(sycl::range(96), sycl::make_kernel<opencl>(kernel.get(), owner));
  });
}

/// Replays a graph with a native command and a join, before and after an update.
void use_graph(sycl::queue& q, int* memory) {
  syclex::command_graph graph(q);
  const auto fill = [&](sycl::handler& h) { h.fill(memory, 7, 4); };
  for (int i = 0; i < 4; ++i) graph.add(fill);
  graph.add([](sycl::handler& h) { h.ext_codeplay_enqueue_native_command([](sycl::interop_handle&) {}); });
  const syclex::property::node::depends_on joined(graph.add(syclex::property::node::depends_on_all_leaves{}));
  syclex::node last = graph.add([](sycl::handler& h) { h.parallel_for(sycl::range(9), [](sycl::id<1>) {}); }, joined);
  auto executable = graph.finalize(syclex::property::graph::updatable{});
  q.ext_oneapi_graph(executable);
  last.update_range(sycl::range(10));
  executable.update(last);
  q.ext_oneapi_graph(executable);
}

/// Uses every kind of driver call. Returns "right", "wrong" or the first error, which may leave work pending in `used`.
std::string use_driver(backend wanted, std::vector<sycl::queue>* used = nullptr) try {
  sycl::queue q = queue_on(wanted, sycl::property::queue::enable_profiling{});
  sycl::queue other = queue_on(wanted);
  if (used != nullptr) *used = {q, other};
  const auto free = [&](int* memory) { sycl::free(memory, q); };
  const std::unique_ptr<int, decltype(free)> memory(sycl::malloc_device<int>(4, q), free);
  if (!memory) throw sycl::exception(sycl::errc::memory_allocation);
  std::array<int, 4> values{1, 2, 3, 4};
  sycl::buffer<int> source(values.begin(), values.end());
  sycl::buffer<int> target(4);
  sycl::buffer<int> untouched(1);
  const sycl::event filled = q.fill(memory.get(), 7, 4);
  other.submit([&](sycl::handler& h) { h.depends_on(filled), h.copy(source.get_access(h), target.get_access(h)); });
  on_host(other, [] {});
  increment(other, untouched);
  if (wanted == backend::cuda) use_gpu_objects<backend::cuda, falx::image::ptx_geometry>(q, filled, memory.get());
  if (wanted == backend::hip) use_gpu_objects<backend::hip, falx::image::amdgcn_launch>(q, filled, memory.get());
  if (wanted == backend::opencl) use_opencl_objects(q, filled, memory.get());
  other.submit([](sycl::handler& h) { h.ext_codeplay_enqueue_native_command([](sycl::interop_handle&) {}); });
  use_graph(other, memory.get());
  syclex::submit_profiling_tag(other).get_profiling_info<sycl::info::event_profiling::command_end>();
  const int copied = target.get_host_access()[3];
  filled.get_profiling_info<sycl::info::event_profiling::command_end>();
  other.wait_and_throw();
  q.wait_and_throw();
  return copied == 4 ? "right" : "wrong";
} catch (const sycl::exception& error) {
  return error.what();
}

constexpr int never = 1'000'000;

struct driver {
  backend which;
  /// A regex for the driver's name for the failure. A failed look-up of a function has no such name, only null.
  const char* failure;
  /// Makes the Nth call from now fail, counting from 1.
  void (*fail_at)(int call);
  bool (*has_failed)(int call);
  long (*live_objects)();
};

const driver cuda{backend::cuda, "CUDA_ERROR_UNKNOWN",
                  [](int call) { stand_in_cuda::fail("*@" + std::to_string(call)); },
                  [](int) { return stand_in_cuda::has_failed(); },
                  [] {
                    const auto live = stand_in_cuda::live();
                    return live.allocations + live.streams + live.events + live.modules + live.contexts + live.graphs;
                  }};

const driver hip{backend::hip, "hipErrorUnknown", [](int call) { stand_in_hip::fail("*@" + std::to_string(call)); },
                 [](int) { return stand_in_hip::has_failed(); }, stand_in_hip::live_objects};

const driver opencl{backend::opencl, "CL_OUT_OF_RESOURCES|lacks cl[A-Za-z]+",
                    [](int call) {
                      setenv("STAND_IN_OPENCL", "gpu", 1);
                      setenv("STAND_IN_OPENCL_FAIL", std::to_string(call).c_str(), 1);
                      stand_in_opencl_restart_count();
                    },
                    [](int call) { return stand_in_opencl_restart_count() >= call; }, stand_in_opencl_live_objects};

struct on_driver : testing::TestWithParam<driver> {
  on_driver() { setenv("STAND_IN_HIP_GPUS", GetParam().which == backend::hip ? "gfx90a" : "", 1); }
  ~on_driver() override { unsetenv("STAND_IN_HIP_GPUS"); }

  /// Returns whether that call was made. A wrong result, or an error without the driver's name, ends the process.
  static bool survives_failure_at(int call, std::vector<sycl::queue>* used = nullptr) {
    GetParam().fail_at(call);
    const std::string outcome = use_driver(GetParam().which, used);
    if (outcome != "right" && !testing::Value(outcome, testing::ContainsRegex(GetParam().failure))) {
      std::cerr << "call " << call << ": " << outcome << '\n';
      _exit(1);
    }
    return GetParam().has_failed(call);
  }
};

// Under LeakSanitizer this finds leaks too, since the stand-ins' objects are on the heap.
TEST_P(on_driver, a_failure_at_any_call_from_the_start_is_an_exception_with_its_name) {
  int call = 1;
  for (bool reached = true; reached && !HasFailure(); ++call) {
    const scratch_file verdict;
    EXPECT_CLEAN_EXIT("", std::ofstream(verdict.path) << survives_failure_at(call));
    reached = verdict.text() == "1";
  }
  EXPECT_GT(call, 40);
}

TEST_P(on_driver, failures_leak_nothing_and_leave_the_device_working) {
  EXPECT_CLEAN_EXIT("grew by 0, right", {
    const auto live_after_sweeps = [](int sweeps) {
      for (int sweep = 0; sweep < sweeps; ++sweep)
        for (int call = 1, reached = 1; reached != 0; ++call) {
          if (call == 1) alarm(60); // Under a sanitizer, the sweeps together take longer than a test is given.
          std::vector<sycl::queue> used;
          reached = survives_failure_at(call, &used);
          // Pending work holds objects too.
          GetParam().fail_at(never);
          for (sycl::queue& q : used) static_cast<void>(falx::test::throws(sycl::errc::runtime, "", [&] { q.wait(); }));
        }
      return GetParam().live_objects();
    };
    survives_failure_at(never);
    // Caches fill up by chance, to some sixty objects. A leak at any one call gives one for each sweep.
    constexpr int sweeps = 100;
    const long warm = live_after_sweeps(40);
    const long growth = std::max(live_after_sweeps(sweeps) - warm, 0L);
    GetParam().fail_at(never);
    std::cerr << "grew by " << growth / (sweeps / 2) << ", " << use_driver(GetParam().which);
  });
}

TEST_P(on_driver, a_static_object_made_before_the_driver_started_can_use_it_in_its_destructor) {
  struct late_user {
    ~late_user() { std::cerr << use_driver(which); }
    backend which;
  };
  EXPECT_CLEAN_EXIT("^right", static const late_user user{GetParam().which}; GetParam().fail_at(never);
                    queue_on(user.which));
}

#if !__has_feature(thread_sanitizer)
TEST_P(on_driver, a_forked_child_is_refused_with_advice_and_keeps_the_cpu) {
  EXPECT_CLEAN_EXIT("^111 child counted 1, ended with 0, parent right", {
    sycl::queue inherited = queue_on(GetParam().which);
    int* number = shared_zero(inherited);
    increment(inherited, number);
    if (fork() == 0) {
      alarm(60);
      in_forked_child = true;
      const auto refused = [](const std::function<void()>& action) {
        std::cerr << bool(falx::test::throws(sycl::errc::runtime, "call exec in the child", action));
      };
      refused([&] { increment(inherited, number); });
      refused([&] { inherited.wait(); });
      refused([&] { queue_on(GetParam().which).fill(number, 0, 1); });
      sycl::queue cpu = queue_on(backend::host);
      int* own = shared_zero(cpu);
      increment(cpu, own);
      cpu.wait();
      std::cerr << " child counted " << *own;
      return;
    }
    int status = -1;
    wait(&status);
    std::cerr << ", ended with " << status << ", parent " << use_driver(GetParam().which);
  });
}
#endif

INSTANTIATE_TEST_SUITE_P(drivers, on_driver, testing::Values(cuda, hip, opencl),
                         [](const auto& each) { return testing::PrintToString(each.param.which); });

TEST(opencl, builds_each_kernel_once_at_its_first_launch_and_refuses_only_those_that_need_too_much) {
  const scratch_file log;
  EXPECT_CLEAN_EXIT("^built 0, refused 1, built 1", {
    setenv("STAND_IN_OPENCL", "accelerator", 1);
    setenv("STAND_IN_OPENCL_LOG", log.path.c_str(), 1);
    const auto builds = [&] {
      int count = 0;
      std::istringstream lines(log.text());
      for (std::string line; std::getline(lines, line);) count += line == "clBuildProgram";
      return count;
    };
    sycl::queue q = queue_on(backend::opencl);
    int* number = sycl::malloc_device<int>(1, q);
    std::cerr << "built " << builds() << ", refused "
              << bool(falx::test::throws(sycl::errc::kernel_not_supported, "fp64",
                                         [&] { q.single_task([=] { *number *= 0.1; }); }));
    increment(q, number);
    increment(q, number);
    std::cerr << ", built " << builds();
  });
}

TEST(opencl, reports_what_the_driver_says_of_arithmetic_and_atomics) {
  using sycl::info::fp_config;
  using testing::ElementsAre;
  using enum sycl::memory_order;
  using enum sycl::memory_scope;
  EXPECT_CLEAN_EXIT("^right", {
    setenv("STAND_IN_OPENCL", "accelerator", 1);
    const sycl::device least = queue_on(backend::opencl).get_device();
    EXPECT_THAT(least.get_info<sycl::info::device::single_fp_config>(),
                ElementsAre(fp_config::inf_nan, fp_config::round_to_nearest));
    EXPECT_THAT(least.get_info<sycl::info::device::atomic_memory_order_capabilities>(), ElementsAre(relaxed));
    EXPECT_THAT(least.get_info<sycl::info::device::atomic_fence_order_capabilities>(),
                ElementsAre(relaxed, acquire, release, acq_rel));
    EXPECT_THAT(least.get_info<sycl::info::device::atomic_memory_scope_capabilities>(),
                ElementsAre(work_item, sub_group, work_group));
    EXPECT_EQ(least.get_info<sycl::info::device::opencl_c_version>(), "OpenCL C 1.2");
    std::cerr << (HasFailure() ? "wrong" : "right");
  });
}

TEST(opencl, asks_for_the_extensions_and_the_rounding_that_kernels_need) {
  const auto exchange = [](const char* kind) {
    const scratch_file log;
    setenv("STAND_IN_OPENCL", kind, 1);
    setenv("STAND_IN_OPENCL_LOG", log.path.c_str(), 1);
    sycl::queue q = queue_on(backend::opencl);
    const auto refused = [&](const char* extension, auto kernel) {
      const auto launch = [&] { q.parallel_for(sycl::nd_range<1>(16, 16), kernel); };
      std::cerr << bool(falx::test::throws(sycl::errc::kernel_not_supported, extension, launch));
    };
    int* number = shared_zero(q);
    refused("cl_khr_subgroup_shuffle", [=](sycl::nd_item<1> item) {
      *number = sycl::select_from_group(item.get_sub_group(), number[item.get_local_id(0)], 1);
    });
    refused("cl_khr_subgroup_ballot", [=](sycl::nd_item<1> item) {
      *number = sycl::any_of_group(item.get_sub_group(), number[item.get_local_id(0)] != 0);
    });
    increment(q, number);
    std::cerr << (log.text().find("-cl-fp32-correctly-rounded-divide-sqrt") != std::string::npos);
    unsetenv("STAND_IN_OPENCL_LOG");
  };
  EXPECT_CLEAN_EXIT("^110", exchange("accelerator"));
  EXPECT_CLEAN_EXIT("^001", exchange("gpu"));
}

TEST(opencl, a_failed_build_throws_with_the_drivers_log) {
  EXPECT_CLEAN_EXIT("^1", {
    setenv("STAND_IN_OPENCL", "gpu", 1);
    setenv("STAND_IN_OPENCL_FAIL", "clBuildProgram", 1);
    sycl::queue q = queue_on(backend::opencl);
    std::cerr << bool(
        falx::test::throws(sycl::errc::build, "the stand-in's build log", [&] { increment(q, nullptr); }));
  });
}

TEST(task_graph, random_ones_that_move_buffers_between_drivers_match_running_in_order) {
  EXPECT_CLEAN_EXIT("^8 devices, right", {
    setenv("STAND_IN_HIP_GPUS", "gfx90a,gfx90a", 1);
    setenv("STAND_IN_CUDA_GPUS", "2", 1);
    setenv("STAND_IN_OPENCL", "gpu,svm", 1);
    std::vector<sycl::queue> queues;
    for (const sycl::device& device : sycl::device::get_devices()) {
      queues.emplace_back(device);
      queues.emplace_back(device, sycl::property::queue::in_order{});
    }
    falx::test::check_random_graphs(queues, {queue_on(backend::host), queue_on(backend::host, {})});
    std::cerr << queues.size() / 2 << " devices, " << (HasFailure() ? "wrong" : "right");
  });
}

} // namespace
