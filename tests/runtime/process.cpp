// The runtime as a guest in a process. Each scenario runs in a child, so the test's own process never starts Falx.
// CUDA and OpenCL are the stand-in drivers, whose kernels do nothing.

#include "support/throws.hpp"

#include <sycl/sycl.hpp>

#include <dlfcn.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <sstream>
#include <thread>

namespace {

using namespace std::chrono_literals;
using sycl::backend;

std::atomic<long> allocations = 0;

/// Runs the statements in a child that then exits normally, and expects this pattern on its standard error.
#define EXPECT_CLEAN_EXIT(pattern, ...)                                                                                \
  EXPECT_EXIT(                                                                                                         \
      {                                                                                                                \
        alarm(60);                                                                                                     \
        ([&] { __VA_ARGS__; })();                                                                                      \
        std::exit(0);                                                                                                  \
      },                                                                                                               \
      testing::ExitedWithCode(0), pattern)

sycl::queue queue_on(backend wanted, const sycl::property_list& properties = sycl::property::queue::in_order{}) {
  return sycl::queue([=](const sycl::device& device) { return device.get_backend() == wanted ? 1 : -1; }, properties);
}

void increment(sycl::queue& q, int* number) {
  q.single_task([=] { ++*number; });
}

void increment(sycl::queue& q, sycl::buffer<int>& number) {
  q.submit([&](sycl::handler& h) { h.single_task([view = sycl::accessor(number, h)] { ++view[0]; }); });
}

sycl::event on_host(sycl::queue& q, const std::function<void()>& function) {
  return q.submit([&](sycl::handler& h) { h.host_task(function); });
}

sycl::event pause(sycl::queue& q) {
  return on_host(q, [] { std::this_thread::sleep_for(30ms); });
}

int* shared_zero(sycl::queue& q) { return new (sycl::malloc_shared<int>(1, q)) int(0); }

/// Leaves a pause, a kernel and a report of its result pending.
void start_counting(sycl::queue& q) {
  int* number = shared_zero(q);
  pause(q);
  increment(q, number);
  on_host(q, [=] { std::cerr << "counted " << *number << "\n"; });
}

struct scratch_file {
  ~scratch_file() { std::remove(path.c_str()); }
  std::string text() const { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

  std::string path = testing::TempDir() + "falx-runtime-" + std::to_string(getpid());
};

TEST(exit, finishes_pending_work) {
  EXPECT_CLEAN_EXIT("counted 1", sycl::queue q = queue_on(backend::host); start_counting(q));
}

TEST(exit, lets_a_static_destructor_use_a_queue) {
  struct late_user {
    ~late_user() { start_counting(*q); }
    std::optional<sycl::queue> q;
  };
  EXPECT_CLEAN_EXIT("counted 1", static late_user user; user.q = queue_on(backend::host); pause(*user.q).wait());
}

TEST(exit, does_not_wait_for_what_a_leaked_host_accessor_holds_up) {
  EXPECT_CLEAN_EXIT("", {
    sycl::queue q = queue_on(backend::host);
    static auto* number = new sycl::buffer<int>(1);
    [[maybe_unused]] static auto* volatile held = new sycl::host_accessor<int>(*number);
    increment(q, *number);
  });
}

TEST(async_errors, end_the_program_when_there_is_no_handler) {
  const auto scenario = [] {
    sycl::queue q = queue_on(backend::host);
    on_host(q, [] { throw std::runtime_error("the task's own words"); });
    q.wait_and_throw();
  };
  EXPECT_DEATH(scenario(), "unhandled asynchronous error: the task's own words");
}

#if !__has_feature(thread_sanitizer)
TEST(fork, leaves_the_child_a_working_cpu_and_no_half_done_host_task) {
  EXPECT_CLEAN_EXIT("runs only in the parent.*child counted 2", {
    sycl::queue q(queue_on(backend::host).get_device(), [](const sycl::exception_list& errors) {
      try {
        std::rethrow_exception(*errors.begin());
      } catch (const sycl::exception& error) {
        std::cerr << error.what() << ", ";
      }
    });
    int* number = shared_zero(q);
    increment(q, number);
    q.wait();
    std::atomic<bool> forked = false;
    on_host(q, [&] { forked.wait(false); });
    if (fork() == 0) {
      alarm(60);
      q.wait_and_throw();
      increment(q, number);
      q.wait();
      on_host(q, [=] { std::cerr << "child counted " << *number << "\n"; }).wait();
      _exit(0);
    }
    forked = true;
    forked.notify_all();
    q.wait();
    wait(nullptr);
  });
}
#endif

TEST(dlclose, waits_for_the_librarys_kernels_and_then_forgets_them) {
  EXPECT_CLEAN_EXIT("1 1 0; 1 2 0; ", {
    sycl::queue q = queue_on(backend::host);
    int* number = shared_zero(q);
    const std::size_t own = sycl::get_kernel_ids().size();
    for (int round = 0; round < 2; ++round) {
      void* library = dlopen(FALX_TEST_LIBRARY, RTLD_NOW);
      using function = void (*)(sycl::queue&, const sycl::event&, int*);
      std::cerr << sycl::get_kernel_ids().size() - own << " ";
      reinterpret_cast<function>(dlsym(library, "increment_after"))(q, pause(q), number);
      dlclose(library);
      std::cerr << *number << " " << sycl::get_kernel_ids().size() - own << "; ";
    }
  });
}

TEST(launches, allocate_nothing_once_warm) {
  EXPECT_CLEAN_EXIT("^0 allocations, 20100 20100", {
    sycl::queue q = queue_on(backend::host);
    int* number = shared_zero(q);
    int initial = 0;
    sycl::buffer<int> buffered(&initial, 1);
    const auto launch = [&](int count) {
      for (int i = 0; i < count; ++i) increment(q, number), increment(q, buffered);
      q.wait();
    };
    launch(100);
    const long before = allocations;
    launch(20000);
    const long made = allocations - before;
    std::cerr << made << " allocations, " << *number << " " << buffered.get_host_access()[0];
  });
}

TEST(launches, in_a_chain_of_events_keep_no_history) {
  EXPECT_CLEAN_EXIT("flat", {
    sycl::queue q = queue_on(backend::host, {});
    sycl::buffer<int> only_read(1);
    sycl::event last;
    const auto chain = [&] {
      for (int i = 0; i < 20000; ++i)
        last = q.submit([&](sycl::handler& h) { h.depends_on(last), only_read.get_access(h, sycl::read_only); });
      return mallinfo2().uordblks;
    };
    const std::size_t first = chain();
    std::cerr << (chain() < first + 65536 ? "flat" : "growing");
  });
}

TEST(launches, held_up_in_their_thousands_all_run) {
  EXPECT_CLEAN_EXIT("^50001", {
    sycl::queue q = queue_on(backend::host, {});
    sycl::buffer<int> number(1);
    {
      const sycl::host_accessor held(number);
      for (int i = 0; i < 50000; ++i) increment(q, number);
      held[0] = 1;
    }
    std::cerr << number.get_host_access()[0];
  });
}

TEST(trace, lists_kernels_copies_and_host_tasks) {
  const scratch_file file;
  EXPECT_CLEAN_EXIT("counted 1", {
    setenv("FALX_TRACE", file.path.c_str(), 1);
    sycl::queue q = queue_on(backend::host);
    q.copy(shared_zero(q), shared_zero(q), 1);
    start_counting(q);
  });
  const std::string text = file.text();
  for (const char* part : {R"("cat":"kernel")", R"("bytes":4)", R"("cat":"host_task")", "host:0"})
    EXPECT_NE(text.find(part), std::string::npos) << part << " is not in " << text;
  EXPECT_TRUE(text.starts_with("{\"traceEvents\":[") && text.ends_with("]}\n"));
  EXPECT_CLEAN_EXIT(
      "^1", setenv("FALX_TRACE", "/no/such/folder/trace", 1);
      std::cerr << bool(falx::test::throws(sycl::errc::runtime, "/no/such", [] { queue_on(backend::host); })));
}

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

/// Uses every kind of driver call. Prints "right" or the first error, and never a wrong result in silence.
void use_driver(backend wanted) try {
  sycl::queue q = queue_on(wanted, sycl::property::queue::enable_profiling{});
  sycl::queue other = queue_on(wanted);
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
  const int copied = target.get_host_access()[3];
  filled.get_profiling_info<sycl::info::event_profiling::command_end>();
  other.wait_and_throw();
  q.wait_and_throw();
  std::cerr << (copied == 4 ? "right" : "wrong");
} catch (const sycl::exception& error) {
  std::cerr << "error: " << error.what();
}

TEST(driver_failure, at_any_cuda_call_is_an_exception_and_leaks_nothing) {
  int call = 1;
  for (bool failed = true; failed && !HasFailure(); ++call) {
    SCOPED_TRACE("call " + std::to_string(call));
    const scratch_file log;
    EXPECT_CLEAN_EXIT("right|error: ", {
      setenv("STAND_IN_CUDA_FAIL", ("*@" + std::to_string(call)).c_str(), 1);
      setenv("STAND_IN_CUDA_LOG", log.path.c_str(), 1);
      use_driver(backend::cuda);
    });
    const std::string text = log.text();
    failed = text.find(" fail ") != std::string::npos;
    EXPECT_NE(text.find(" live 0 "), std::string::npos) << text;
  }
  EXPECT_GT(call, 20);
}

TEST(driver_failure, at_any_opencl_call_is_an_exception) {
  const auto calls_made = [](int failing) {
    SCOPED_TRACE("call " + std::to_string(failing));
    const scratch_file log;
    EXPECT_CLEAN_EXIT(failing == 0 ? "right" : "right|error: ", {
      setenv("STAND_IN_OPENCL", "gpu", 1);
      if (failing != 0) setenv("STAND_IN_OPENCL_FAIL", std::to_string(failing).c_str(), 1);
      setenv("STAND_IN_OPENCL_LOG", log.path.c_str(), 1);
      use_driver(backend::opencl);
    });
    return static_cast<int>(std::ranges::count(log.text(), '\n'));
  };
  const int calls = calls_made(0);
  EXPECT_GT(calls, 20);
  for (int call = 1; call <= calls && !HasFailure(); ++call) calls_made(call);
}

} // namespace

#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
// Counts libfalx's allocations too.
FALX_EXPORT void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(std::max<std::size_t>(bytes, 1))) return memory;
  throw std::bad_alloc();
}
#endif
