// A command is recorded once and issued many times, to several streams. This program links libfalx's objects, so that
// it can reach inside.

#include "runtime/handler/recording.hpp"

#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <future>

namespace falx::detail {
namespace {

constexpr sycl::specialization_id<int> addend{0};

struct replay : testing::Test {
  /// Returns the command that a command group function records, without running it.
  template <typename Function> command record(Function function) {
    command recorded;
    queues[0].submit([&](sycl::handler& h) {
      function(h);
      recorded_group&& group = recording_of(h).finish();
      recorded = std::exchange(group.action, no_op{});
      hold_kernel(recorded);
    });
    return recorded;
  }

  /// Issues the command twice to each queue's stream, one execution after another.
  void issue_everywhere(const command& recorded) {
    for (int round = 0; round < 2; ++round)
      for (const sycl::queue& q : queues) {
        dispatcher& target = impl_of(q).streams->choose({});
        target.issue(task::make(nullptr), recorded);
        target.target.finish();
      }
  }

  void TearDown() override { sycl::free(number, queues[0]); }

  const sycl::device cpu{[](const sycl::device& each) { return each.get_backend() == sycl::backend::host ? 1 : -1; }};
  std::array<sycl::queue, 3> queues{sycl::queue(cpu), sycl::queue(cpu), sycl::queue(cpu)};
  int* const number = new (sycl::malloc_shared<int>(1, queues[0])) int(0);
};

std::vector<std::byte> arguments_of(const command& launch) {
  const auto bytes = std::get<kernel_launch>(launch).arguments.bytes();
  return {bytes.begin(), bytes.end()};
}

TEST_F(replay, a_kernel_keeps_small_and_large_arguments_after_the_originals_have_changed) {
  std::array<int, 500> values{};
  values.back() = 10;
  const command small = record([&](sycl::handler& h) { h.single_task([to = number] { ++*to; }); });
  const command large =
      record([&](sycl::handler& h) { h.single_task([to = number, values] { *to += values.back(); }); });
  values.back() = 1000;
  record([&](sycl::handler& h) { h.single_task([to = number, values] { *to -= values.back(); }); });
  EXPECT_EQ(*number, 0);
  issue_everywhere(small);
  issue_everywhere(large);
  EXPECT_EQ(*number, 6 * 11);
}

TEST_F(replay, each_stream_supplies_its_own_constants_and_scratch_memory_and_the_command_does_not_change) {
  const command with_constant = record([&](sycl::handler& h) {
    h.set_specialization_constant<addend>(7);
    h.single_task([to = number](sycl::kernel_handler k) { *to += k.get_specialization_constant<addend>(); });
  });
  const command reduction = record([&](sycl::handler& h) {
    h.parallel_for(sycl::range(100'000), sycl::reduction(number, sycl::plus<>()),
                   [](sycl::id<1>, auto& sum) { ++sum; });
  });
  ASSERT_TRUE(std::get<kernel_launch>(reduction).scratch_offset);
  for (const command* each : {&with_constant, &reduction}) {
    const auto before = arguments_of(*each);
    issue_everywhere(*each);
    EXPECT_EQ(arguments_of(*each), before);
  }
  EXPECT_EQ(*number, 6 * 100'007);
}

TEST_F(replay, a_fill_keeps_its_pattern) {
  int pattern = 5;
  const command fill = record([&](sycl::handler& h) { h.fill(number, pattern, 1); });
  pattern = 6;
  issue_everywhere(fill);
  EXPECT_EQ(*number, 5);
}

TEST_F(replay, copies_of_a_command_can_be_held_behind_a_host_task_and_each_prints_its_own_output) {
  const command printing = record(
      [&](sycl::handler& h) { h.single_task([out = sycl::stream(64, 64, h), to = number] { out << ++*to << ' '; }); });
  std::promise<void> gate;
  sycl::event last =
      queues[0].submit([&](sycl::handler& h) { h.host_task([opened = gate.get_future().share()] { opened.wait(); }); });
  testing::internal::CaptureStdout();
  for (const sycl::queue& q : queues) {
    recorded_group group(impl_of(q).device, std::pmr::new_delete_resource());
    group.action = command(printing);
    group.after.emplace_back(task_of(last));
    last = sycl::event(*submit_group(impl_of(q), std::move(group)));
  }
  EXPECT_EQ(*number, 0);
  gate.set_value();
  last.wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1 2 3 ");
}

} // namespace
} // namespace falx::detail
