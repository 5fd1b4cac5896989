// How the runtime behaves in the program's process: exit, fork, dlclose, allocations and the trace.

#include "scenario.hpp"
#include "support/heap.hpp"

#include <dlfcn.h>

#include <atomic>

namespace {

std::atomic<long> allocations = 0;

/// Leaves a pause, a kernel and a report of its result pending.
void start_counting(sycl::queue& q) {
  int* number = shared_zero(q);
  pause(q);
  increment(q, number);
  on_host(q, [=] { std::cerr << "counted " << *number << "\n"; });
}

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
      return static_cast<std::size_t>(falx::test::heap_figures().uordblks);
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
  EXPECT_CLEAN_EXIT("^1", {
    setenv("FALX_TRACE", (file.path + "-%p").c_str(), 1);
    queue_on(backend::host);
    std::cerr << (std::remove((file.path + "-" + std::to_string(getpid())).c_str()) == 0);
  });
  EXPECT_CLEAN_EXIT(
      "^1", setenv("FALX_TRACE", "/no/such/folder/trace", 1);
      std::cerr << bool(falx::test::throws(sycl::errc::runtime, "/no/such", [] { queue_on(backend::host); })));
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
