#pragma once

// What kernels print, and their assertions.

#include "check.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <iostream>

namespace falx::checks {

/// Checks what has reached standard output once the command group is complete.
template <typename Group> void expect_output(sycl::queue& q, const std::string& wanted, const Group& group) {
  const int file = memfd_create("output", MFD_CLOEXEC);
  std::fflush(stdout);
  dup2(file, STDOUT_FILENO);
  q.submit(group).wait_and_throw();
  std::cout.flush();
  std::fflush(stdout);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::string got(1024, '\0');
  got.resize(std::max<ssize_t>(pread(file, got.data(), got.size(), 0), 0));
  close(file);
  expect_equal("the output", '"' + got + '"', '"' + wanted + '"');
}

inline void formatted_output(sycl::queue& q) {
  expect_output(q, "-7 3.50 text 34359738368\n", [](sycl::handler& h) {
    h.single_task([seven = 7] { syclex::printf("%d %.2f %s %lu\n", -seven, seven / 2.0F, "text", 1UL << seven * 5); });
  });
}

inline void stream_output(sycl::queue& q) {
  expect_output(q, "item 5 has 2.5\n", [](sycl::handler& h) {
    const sycl::stream out(1024, 64, h);
    h.parallel_for(sycl::range(8), [=](sycl::id<1> i) {
      if (i[0] == 5) out << "item " << i[0] << " has " << 2.5F << sycl::endl;
    });
  });
}

inline void assert_less(sycl::queue& q, std::size_t bound) {
  const array<> out(q, 8);
  q.parallel_for(sycl::range(8), [bound, out = out.data()](sycl::id<1> i) {
    assert(i[0] < bound);
    out[i] = 1;
  });
  expect_each(out.read(), [](std::size_t) { return 1; });
}

/// A failed assertion may leave the device unusable, so this must be the last check. On the host it aborts the
/// process, as in plain C++, and `expect_abort` is called just before.
inline void assertions(sycl::queue& q, void (*expect_abort)()) {
  assert_less(q, 8);
  if (q.get_backend() == sycl::backend::host) expect_abort();
  try {
    assert_less(q, 7);
  } catch (const sycl::exception&) {
    return;
  } catch (const std::runtime_error&) {
    // A work-item stopped, but nothing said so.
  }
  throw std::runtime_error("a failed assertion gave no exception");
}

} // namespace falx::checks
