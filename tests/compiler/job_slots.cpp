#include "lowering/unit/job_slots.hpp"

#include <gtest/gtest.h>

#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

namespace falx::lowering {
namespace {

class jobs : public testing::Test {
protected:
  void SetUp() override {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    if (CPU_COUNT(&allowed) < 2) GTEST_SKIP() << "a second thread needs a second processor";
    ASSERT_EQ(pipe2(ends.data(), O_NONBLOCK), 0);
  }

  static void set_flags(const std::string& flags) { setenv("MAKEFLAGS", flags.c_str(), 1); }

  static void expect_one_token(int server) {
    job_slots slots;
    EXPECT_FALSE(slots.try_take());
    ASSERT_EQ(write(server, "x", 1), 1);
    EXPECT_TRUE(slots.try_take());
    EXPECT_FALSE(slots.try_take());
    slots.give_back();
  }

  static std::string tokens_in(int server) {
    std::array<char, 8> tokens{};
    return {tokens.data(), static_cast<std::size_t>(std::max<ssize_t>(0, read(server, tokens.data(), tokens.size())))};
  }

  std::array<int, 2> ends{};
};

TEST_F(jobs, a_thread_holds_a_token_from_the_pipe) {
  set_flags(" -j100000 --jobserver-auth=" + std::to_string(ends[0]) + "," + std::to_string(ends[1]));
  expect_one_token(ends[1]);
  EXPECT_EQ(tokens_in(ends[0]), "x");
}

TEST_F(jobs, a_thread_holds_a_token_from_the_named_pipe) {
  const std::string path = testing::TempDir() + "falx_jobs_" + std::to_string(getpid());
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const int server = open(path.c_str(), O_RDWR | O_NONBLOCK);
  set_flags("k -j100000 --jobserver-auth=fifo:" + path);
  expect_one_token(server);
  EXPECT_EQ(tokens_in(server), "x");
  unlink(path.c_str());
}

TEST_F(jobs, descriptors_that_make_closed_are_not_read) {
  ASSERT_EQ(write(ends[1], "x", 1), 1);
  set_flags("-j1 --jobserver-auth=" + std::to_string(ends[0]) + "," + std::to_string(open("/dev/null", O_WRONLY)));
  EXPECT_FALSE(job_slots().try_take());
  EXPECT_EQ(tokens_in(ends[0]), "x");
}

TEST_F(jobs, without_a_jobserver_the_number_of_jobs_decides) {
  set_flags("-j1");
  EXPECT_FALSE(job_slots().try_take());
  set_flags("-j100000");
  EXPECT_TRUE(job_slots().try_take());
}

} // namespace
} // namespace falx::lowering
