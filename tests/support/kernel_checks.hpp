#pragma once

// Checks many conditions in one kernel. A failure is reported with its line.
//
//   check_in_kernel(q, [](checker& check, int one) { check(one + one == 2); });
//
// `one` is 1, but the compiler cannot know that. So expressions that use it are not folded, and run on the device.

#include "support/device_test.hpp"

namespace falx::test {

class checker {
public:
  void operator()(bool holds, int line = __builtin_LINE()) {
    ++checked_;
    if (!holds && failed_ != capacity) lines_[failed_++] = line;
  }

  void report(const char* where) const {
    EXPECT_GT(checked_, 0) << "nothing was checked " << where;
    for (int i = 0; i != failed_; ++i) ADD_FAILURE() << "the check on line " << lines_[i] << " failed " << where;
  }

private:
  static constexpr int capacity = 16;
  int checked_ = 0;
  int failed_ = 0;
  int lines_[capacity] = {};
};

/// Runs the body in host code too, where it must hold as well.
template <typename Body> void check_in_kernel(sycl::queue& q, Body body) {
  const volatile int hidden = 1;
  const int one = hidden;
  auto checkers = make_shared_vector<checker>(q, 2);
  body(checkers[0], one);
  q.single_task([body, one, check = &checkers[1]] { body(*check, one); }).wait_and_throw();
  checkers[0].report("in host code");
  checkers[1].report("in the kernel");
}

} // namespace falx::test
