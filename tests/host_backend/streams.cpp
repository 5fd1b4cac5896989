// The host back end, driven through its interface with hand-written kernels.

#include "backends/discovery.hpp"

#include <sycl/exception.hpp>

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <atomic>
#include <cfenv>
#include <chrono>
#include <cstring>
#include <thread>

namespace falx::backends {
namespace {

using namespace std::chrono_literals;
using flag = std::atomic<bool>;

device& cpu() {
  static const discovery found = host::discover();
  return *found.devices.at(0).at(0);
}

struct slice {
  std::uint64_t first, last;
  std::byte *local, *items;
};

/// Runs `body(slice)` as a kernel: an nd_range kernel where a group size is given.
template <typename Body>
void run_slices(stream& on, std::uint64_t size, Body body, std::uint64_t group = 0, std::uint64_t item_bytes = 0) {
  const image::kernel entry{.kind = group != 0 ? image::kernel_kind::nd_range : image::kernel_kind::range,
                            .argument_bytes = sizeof(Body),
                            .argument_alignment = alignof(Body)};
  const image::host_function function = [](const void* arguments, const image::host_geometry*, std::uint64_t first,
                                           std::uint64_t last, void* local, void* items) {
    (*static_cast<const Body*>(arguments))(
        {first, last, static_cast<std::byte*>(local), static_cast<std::byte*>(items)});
  };
  const auto kernel = cpu().load({entry, image::code{.item_bytes = item_bytes}, {}, function});
  on.run({kernel.get(), &body, {size, 1, 1}, {group, 1, 1}, group != 0 ? 1000U : 0U});
}

template <typename Body> void run_items(stream& on, std::uint64_t size, Body body) {
  run_slices(on, size, [=](slice part) {
    for (std::uint64_t i = part.first; i < part.last; ++i) body(i);
  });
}

template <typename Body> void run_once(stream& on, Body body) {
  run_slices(on, 1, [=](slice) { body(); });
}

void await(const flag& raised) {
  while (!raised) std::this_thread::yield();
}

TEST(host_stream, runs_every_item_once_and_commands_in_order) {
  const auto stream = cpu().open_stream(0);
  for (const std::uint64_t size : {1, 2, 3, 63, 64, 65, 1000, 100'003}) {
    std::vector<unsigned> values(size + 1);
    for (unsigned step = 1; step <= 5; ++step)
      run_items(*stream, size, [data = values.data(), step](std::uint64_t i) { data[i] = data[i] * 10 + step; });
    stream->finish();
    EXPECT_EQ(std::count(values.begin(), values.end(), 12345), size);
    EXPECT_EQ(values.back(), 0);
  }
}

TEST(host_stream, covers_a_range_past_32_bits) {
  const auto stream = cpu().open_stream(0);
  std::atomic<std::uint64_t> total = 0;
  run_slices(*stream, (5ULL << 32) + 1, [&](slice part) { total += part.last - part.first; });
  stream->finish();
  EXPECT_EQ(total, (5ULL << 32) + 1);
}

TEST(host_stream, makes_progress_with_nobody_waiting_and_lets_a_kernel_await_the_host) {
  flag started = false, released = false;
  auto stream = cpu().open_stream(0);
  run_once(*stream, [&] {
    started = true;
    await(released);
  });
  const auto done = stream->mark(false);
  stream.reset();
  await(started);
  EXPECT_FALSE(done->reached());
  released = true;
  while (!done->reached()) std::this_thread::yield();
}

TEST(host_stream, does_not_let_a_blocked_stream_hold_up_another) {
  flag released = false;
  const auto blocked = cpu().open_stream(0), other = cpu().open_stream(0);
  run_once(*blocked, [&] { await(released); });
  int value = 0;
  run_once(*other, [&] { value = 7; });
  other->finish();
  EXPECT_EQ(value, 7);
  released = true;
  blocked->finish();
}

TEST(host_stream, uses_every_unit_whether_or_not_the_host_waits) {
  const unsigned units = cpu().description().compute_units;
  const auto stream = cpu().open_stream(0);
  for (const bool waits : {true, true, false, false}) {
    std::atomic<unsigned> arrived = 0;
    const auto meet = [&](slice) {
      for (++arrived; arrived < units;) std::this_thread::yield();
    };
    run_slices(*stream, units, meet, 1);
    while (!waits && arrived < units) std::this_thread::sleep_for(1ms);
    stream->finish();
    EXPECT_EQ(arrived, units);
  }
}

TEST(host_stream, keeps_arguments_of_any_size_and_alignment_through_a_long_queue) {
  struct alignas(256) aligned {
    unsigned value;
  };
  const auto stream = cpu().open_stream(0);
  std::uint64_t sum = 0, expected = 0;
  for (unsigned i = 0; i < 20'000; ++i) {
    run_once(*stream, [&sum, a = aligned{i}] { sum = sum * 3 + a.value + reinterpret_cast<std::uintptr_t>(&a) % 256; });
    expected = expected * 3 + i;
    if (i % 500 != 0) continue;
    std::array<unsigned, 20'000> large{};
    large[i] = i;
    run_once(*stream, [&sum, large, i] { sum += large[i]; });
    expected += i;
  }
  stream->finish();
  EXPECT_EQ(sum, expected);
}

TEST(host_stream, gives_each_thread_aligned_scratch_memory_of_its_own) {
  const auto stream = cpu().open_stream(0);
  std::atomic<int> faults = 0;
  constexpr std::size_t item_room = 64 * 4096; // 33 work-items, rounded up.
  const auto use_scratch = [&](slice part) {
    const auto tag = static_cast<std::byte>(part.first);
    std::memset(part.local, static_cast<int>(tag), 1000);
    std::memset(part.items, static_cast<int>(~tag), item_room);
    faults += part.local[0] != tag || part.local[999] != tag || part.items[item_room - 1] != ~tag ||
              !__builtin_is_aligned(part.local, 128) || !__builtin_is_aligned(part.items, 128);
  };
  run_slices(*stream, 33 * 50, use_scratch, 33, 4096);
  stream->finish();
  EXPECT_EQ(faults, 0);
}

TEST(host_stream, reports_scratch_memory_that_cannot_be_had) {
  const auto stream = cpu().open_stream(0), follower = cpu().open_stream(0);
  const auto before = stream->mark(false);
  run_slices(*stream, 64, [](slice) { std::abort(); }, 32, 1ULL << 50);
  follower->follow(*stream->mark(false));
  EXPECT_THROW(stream->finish(), sycl::exception);
  EXPECT_THROW(follower->finish(), sycl::exception);
  EXPECT_TRUE(before->reached());
}

TEST(host_stream, gives_kernels_a_large_stack_and_the_default_rounding_on_any_thread) {
  const auto stream = cpu().open_stream(0);
  stream->finish();
  std::fesetround(FE_UPWARD);
  for (int i = 0; i < 20; ++i) {
    float sum = 0;
    run_once(*stream, [&] {
      volatile float large[4 << 20];
      large[0] = 1;
      large[std::size(large) - 1] = 1e-20F;
      sum = large[0] + large[std::size(large) - 1];
    });
    stream->finish();
    EXPECT_EQ(sum, 1);
  }
  volatile float tiny = 1e-20F;
  EXPECT_GT(1 + tiny, 1);
  std::fesetround(FE_TONEAREST);
}

TEST(host_stream, follows_markers_of_other_streams_and_sub_devices) {
  std::vector<std::unique_ptr<device>> parts;
  if (cpu().partitions().equally) parts = cpu().split({partition::scheme::by_counts, {1, 1}});
  std::vector<std::unique_ptr<stream>> streams;
  for (int i = 0; i < 3; ++i) streams.push_back(cpu().open_stream(0));
  for (const auto& part : parts) streams.push_back(part->open_stream(0));

  std::vector<unsigned> values(500);
  stream* previous = streams[0].get();
  for (unsigned step = 0; step < 1000; ++step) {
    stream* next = streams[step * step / 7 % streams.size()].get();
    ASSERT_TRUE(next->follow(*previous->mark(false)));
    run_items(*next, values.size(), [data = values.data(), step](std::uint64_t i) { data[i] += data[i] == step; });
    previous = next;
    if (step % 97 == 0) next->finish();
  }
  previous->finish();
  EXPECT_EQ(values, std::vector<unsigned>(500, 1000));
}

TEST(host_stream, keeps_a_sub_device_on_its_own_cores) {
  if (!cpu().partitions().equally) GTEST_SKIP() << "this process may use only one core";
  std::vector<int> seen;
  for (const auto& part : cpu().split({partition::scheme::equally, {1}})) {
    EXPECT_EQ(part->description().compute_units, 1);
    const auto stream = part->open_stream(0);
    run_once(*stream, [&] { seen.push_back(sched_getcpu()); });
    stream->finish();
    EXPECT_EQ(std::count(seen.begin(), seen.end(), seen.back()), 1);
  }
}

TEST(host_stream, serves_many_threads_at_once) {
  std::vector<std::jthread> threads;
  for (int t = 0; t < 12; ++t) {
    threads.emplace_back([t] {
      std::vector<int> values(100 + t * 300);
      for (int round = 0; round < 20; ++round) {
        const auto stream = cpu().open_stream(0);
        for (int i = 0; i < 5; ++i)
          run_items(*stream, values.size(), [data = values.data()](std::uint64_t j) { ++data[j]; });
        stream->finish();
      }
      EXPECT_EQ(values, std::vector(values.size(), 100));
    });
  }
}

TEST(host_stream, stamps_markers_with_the_steady_clock) {
  const auto now = [] { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); };
  const auto stream = cpu().open_stream(0);
  const std::uint64_t before = now();
  std::uint64_t during = 0;
  const auto start = stream->mark(true);
  run_once(*stream, [&] { during = now(); });
  const auto end = stream->mark(true);
  end->wait();
  const std::vector<std::uint64_t> times{before, start->time(), during, end->time(), static_cast<std::uint64_t>(now())};
  EXPECT_TRUE(std::is_sorted(times.begin(), times.end()));
}

TEST(host_stream, copies_a_box_between_pitches) {
  std::vector<unsigned char> from(40 * 30 * 700), to(50 * 25 * 700), expected = to;
  for (std::size_t i = 0; i < from.size(); ++i) from[i] = i % 251 + 1;
  for (std::size_t z = 0; z < 600; ++z)
    for (std::size_t y = 0; y < 21; ++y) std::memcpy(&expected[3 + z * 1250 + y * 50], &from[z * 1200 + y * 40], 37);
  const auto stream = cpu().open_stream(0);
  stream->copy({&to[3], from.data(), {37, 21, 600}, {50, 1250}, {40, 1200}});
  stream->finish();
  EXPECT_TRUE(to == expected);
}

TEST(host_stream, fills_and_copies_small_and_huge_unaligned_spans) {
  const auto stream = cpu().open_stream(0);
  for (const std::string& pattern : {std::string("z"), std::string("abc"), std::string(20'000, 'x') + "y"}) {
    for (const std::size_t about : {1, 100'000, 34'000'000}) {
      const std::size_t count = about / pattern.size() + 1, bytes = count * pattern.size();
      std::string filled(bytes + 2, '-'), copied(bytes + 5, '+');
      stream->fill(&filled[1], std::as_bytes(std::span(pattern)), count);
      stream->copy({&copied[2], filled.data(), {bytes + 2, 1, 1}});
      stream->finish();
      EXPECT_TRUE(copied.starts_with("++-" + pattern) && copied.ends_with(pattern + "-+"));
      EXPECT_EQ(std::memcmp(&copied[3], &copied[3 + pattern.size()], bytes - pattern.size()), 0);
    }
  }
}

TEST(host_stream, lets_every_thread_sleep_when_idle) {
  const auto stream = cpu().open_stream(0);
  run_items(*stream, 100'000, [](std::uint64_t) {});
  stream->finish();
  const auto is_quiet = [] {
    rusage before{}, after{};
    getrusage(RUSAGE_SELF, &before);
    const std::clock_t used = std::clock();
    std::this_thread::sleep_for(50ms);
    getrusage(RUSAGE_SELF, &after);
    return after.ru_nvcsw - before.ru_nvcsw <= 3 && std::clock() - used < CLOCKS_PER_SEC / 200;
  };
  int tries = 0;
  while (tries < 100 && !is_quiet()) ++tries;
  EXPECT_LT(tries, 100);
}

TEST(host_stream, works_in_a_forked_child_which_sees_earlier_results) {
#if __has_feature(thread_sanitizer)
  GTEST_SKIP() << "ThreadSanitizer cannot follow threads that start after a fork";
#endif
  const auto stream = cpu().open_stream(0);
  std::vector<int> values(100'000);
  const auto count_up = [data = values.data()](std::uint64_t i) { ++data[i]; };
  run_items(*stream, values.size(), count_up);
  const pid_t child = fork();
  run_items(*stream, values.size(), count_up);
  for (const auto done = stream->mark(false); !done->reached();) std::this_thread::yield();
  const bool right = values == std::vector(values.size(), 2);
  if (child == 0) _exit(right ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_TRUE(right);
  EXPECT_EQ(status, 0);
}

TEST(host_memory, is_aligned_as_asked_and_null_when_too_large) {
  for (const std::size_t bytes : {1, 5000, 4 << 20, 9'000'001}) {
    for (const std::size_t alignment : {0, 8, 4096, 4 << 20}) {
      auto* memory = static_cast<char*>(cpu().allocate(memory_kind::shared, bytes, alignment));
      ASSERT_NE(memory, nullptr);
      EXPECT_TRUE(__builtin_is_aligned(memory, std::max<std::size_t>(alignment, 128)));
      memory[0] = memory[bytes - 1] = 1;
      cpu().release(memory_kind::shared, memory, bytes);
    }
  }
  EXPECT_EQ(cpu().allocate(memory_kind::device, cpu().description().memory_bytes + 1, 0), nullptr);
  EXPECT_EQ(cpu().allocate(memory_kind::device, SIZE_MAX, 0), nullptr);
}

} // namespace
} // namespace falx::backends
