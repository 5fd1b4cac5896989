#pragma once

// Each scenario runs in a child, so the test's own process never starts Falx. CUDA, HIP and OpenCL are the stand-in
// drivers, whose kernels do nothing. HIP has no card unless STAND_IN_HIP_GPUS gives it one.

#include "support/throws.hpp"

#include <sycl/sycl.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <future>
#include <sstream>
#include <thread>

using sycl::backend;

/// Runs the statements in a child that then exits normally, and expects this pattern on its standard error.
#define EXPECT_CLEAN_EXIT(pattern, ...)                                                                                \
  EXPECT_EXIT(                                                                                                         \
      {                                                                                                                \
        alarm(60);                                                                                                     \
        ([&] { __VA_ARGS__; })();                                                                                      \
        std::exit(0);                                                                                                  \
      },                                                                                                               \
      testing::ExitedWithCode(0), pattern)

inline sycl::queue queue_on(backend wanted, const sycl::property_list& properties = sycl::property::queue::in_order{}) {
  return sycl::queue([=](const sycl::device& device) { return device.get_backend() == wanted ? 1 : -1; }, properties);
}

inline void increment(sycl::queue& q, int* number) {
  q.single_task([=] { ++*number; });
}

inline void increment(sycl::queue& q, sycl::buffer<int>& number) {
  q.submit([&](sycl::handler& h) { h.single_task([view = sycl::accessor(number, h)] { ++view[0]; }); });
}

inline sycl::event on_host(sycl::queue& q, const std::function<void()>& function) {
  return q.submit([&](sycl::handler& h) { h.host_task(function); });
}

inline sycl::event pause(sycl::queue& q) {
  return on_host(q, [] { std::this_thread::sleep_for(std::chrono::milliseconds(30)); });
}

/// Holds up what follows its event, or a barrier after it, until it is opened.
struct gate {
  explicit gate(sycl::queue& q) : event(on_host(q, [signal = opened.get_future().share()] { signal.wait(); })) {}
  void open() { opened.set_value(); }

  std::promise<void> opened;
  sycl::event event;
};

inline int* shared_zero(sycl::queue& q) { return new (sycl::malloc_shared<int>(1, q)) int(0); }

struct scratch_file {
  ~scratch_file() { std::remove(path.c_str()); }
  std::string text() const { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

  std::string path = testing::TempDir() + "falx-runtime-" + std::to_string(getpid());
};
