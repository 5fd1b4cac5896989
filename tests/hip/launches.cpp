// Modules, grids, and what kernels print. The executor plays the kernels.

#include "backends/native_objects.hpp"
#include "fixture.hpp"

#include <set>

namespace falx::backends {
namespace {

using image::kernel_kind;
using sycl::errc;
using test::throws;
using testing::ElementsAre;
using testing::SizeIs;

struct hip_launches : hip_back_end {
  /// Expects that the launches tile the command: each starts inside it, and together they hold each unit once.
  void expect_cover(kernel_kind kind, extents global, extents local = {1, 1, 1}) {
    const int argument = 0;
    launches.clear();
    gpu().open_stream(0)->run({load(kind).get(), &argument, global, local, 0});
    std::set<extents> starts;
    std::uint64_t covered = 0;
    for (const auto& [symbol, blocks, block_size, local_bytes, value, shape] : launches) {
      std::uint64_t units = 1;
      for (unsigned axis = 0; axis < 3; ++axis) {
        const std::uint64_t span = kind == kernel_kind::range ? block_size[axis] : 1;
        const std::uint64_t left = shape.size[axis] - shape.first[axis];
        EXPECT_EQ(shape.size[axis], global[axis] / local[axis]);
        EXPECT_EQ(shape.block_size[axis], block_size[axis]);
        EXPECT_LT((blocks[axis] - 1) * span, left);
        units *= std::min(blocks[axis] * span, left);
      }
      EXPECT_TRUE(kind != kernel_kind::range ||
                  block_size[0] * block_size[1] * block_size[2] <= image::amdgcn_max_range_block_size);
      EXPECT_TRUE(starts.insert(std::to_array(shape.first)).second);
      covered += units;
    }
    EXPECT_EQ(covered, global[0] / local[0] * (global[1] / local[1]) * (global[2] / local[2]));
  }
};

TEST_F(hip_launches, cover_ranges_past_hips_limits_on_a_grid) {
  for (const extents size : {extents{1, 1, 1}, {100, 1, 1}, {1000, 77, 3}, {1, 1, 1000}, {1ULL << 32, 1, 1}})
    expect_cover(kernel_kind::range, size);
  EXPECT_THAT(launches, SizeIs(2));
  expect_cover(kernel_kind::range, {3, 70'000'000, 1});
  expect_cover(kernel_kind::range, {1, 1, 9'000'000});
  expect_cover(kernel_kind::nd_range, {1ULL << 33, 1, 1}, {1024, 1, 1});
  EXPECT_THAT(launches, SizeIs(3));
  expect_cover(kernel_kind::nd_range, {0x7fffffff, 1, 1});
  EXPECT_THAT(launches, SizeIs(1));
  expect_cover(kernel_kind::nd_range, {6, 140'000, 70'000}, {3, 2, 1});
  EXPECT_THAT(launches, SizeIs(4));
}

TEST_F(hip_launches, pass_the_arguments_and_the_local_memory) {
  const int argument = 42;
  const auto kernel = load(kernel_kind::nd_range, "second");
  gpu().open_stream(0)->run({kernel.get(), &argument, {128, 2, 1}, {64, 1, 1}, 512, nullptr, true});
  EXPECT_THAT(calls_like("hipModuleLaunch"), ElementsAre("hipModuleLaunchCooperativeKernel"));
  EXPECT_THAT(launches,
              ElementsAre(testing::FieldsAre("second", extents{2, 2, 1}, extents{64, 1, 1}, 512, 42, testing::_)));
  EXPECT_EQ(kernel->max_group_size, 1024U);
}

TEST_F(hip_launches, share_a_module_among_the_kernels_of_one_code_object) {
  auto first = load(kernel_kind::range);
  auto second = load(kernel_kind::range, "second");
  EXPECT_THAT(calls_like("hipModuleLoadData"), SizeIs(1));
  EXPECT_NE(gpu().interop().objects()->program_of(first->native()), 0U);
  first.reset();
  run(*gpu().open_stream(0), *second);
  second.reset();
  EXPECT_EQ(stand_in_hip::live_objects(), 0);
}

TEST_F(hip_launches, name_what_is_wrong_with_a_code_object) {
  EXPECT_TRUE(throws(errc::runtime, "hipErrorNotFound: third", [&] { load(kernel_kind::range, "third"); }));
  code = stand_in_hip::code_object("gfx942", {"first"});
  EXPECT_TRUE(throws(errc::build, "hipErrorNoBinaryForGpu", [&] { load(kernel_kind::range); }));
  code = "nonsense";
  EXPECT_TRUE(throws(errc::build, "hipErrorInvalidImage", [&] { load(kernel_kind::range); }));
}

TEST_F(hip_launches, of_a_users_function_cover_the_range_exactly) {
  const auto own = load(kernel_kind::nd_range);
  native_objects& objects = *gpu().interop().objects();
  const auto stream = gpu().open_stream(0);
  native_launch launch{own->native(), 1, {600, 1, 1}, {}, 32};
  launch.arguments = {{native_argument::kind::local, {}, nullptr, 16, 16}, {}};
  EXPECT_TRUE(throws(errc::kernel_argument, "argument 1 of the HIP", [&] { objects.run(stream->native(), launch); }));
  launch.arguments[1] = {native_argument::kind::value, bytes(sizeof(image::amdgcn_launch))};
  objects.run(stream->native(), launch);
  EXPECT_THAT(launches,
              ElementsAre(testing::FieldsAre("first", extents{3, 1, 1}, extents{200, 1, 1}, 32, 16, testing::_)));
  launch.global_size[0] = 1ULL << 32;
  EXPECT_TRUE(throws(errc::nd_range, "few enough blocks", [&] { objects.run(stream->native(), launch); }));
  EXPECT_EQ(objects.describe(own->native()).name, "first");
}

/// Its kernel prints its argument, and fails if that is negative.
struct hip_printing : hip_back_end {
  hip_printing() {
    kernel_body = [](const seen_launch& launch) {
      auto& ring = *reinterpret_cast<image::printf_ring*>(launch.shape.printf_ring);
      const std::uint64_t fails = launch.argument < 0;
      std::uint64_t record[] = {fails << 32 | 4, 0, 0, static_cast<std::uint64_t>(launch.argument)};
      std::memcpy(&record[2], "<%d>", 4);
      ASSERT_GE(launch.shape.printf_limit - ring.counters.written, std::size(record));
      for (const std::uint64_t word : record) ring.words[ring.counters.written++ % ring.capacity] = word;
      ring.counters.failed += fails;
    };
  }

  std::unique_ptr<loaded_kernel> kernel = load(kernel_kind::single_task, "first", image::amdgcn_prints);
  std::unique_ptr<stream> where = gpu().open_stream(0);
};

TEST_F(hip_printing, comes_out_in_order_by_the_time_of_a_wait_even_from_a_backlog) {
  const auto memory = allocate(gpu(), 1);
  std::byte plain{};
  testing::internal::CaptureStdout();
  stand_in_hip::prolong_next_kernel();
  std::string expected;
  // There are more launches than one page of snapshots holds.
  for (int i = 0; i < 300; ++i) {
    run(*where, *kernel, i);
    expected += "<" + std::to_string(i) + ">";
  }
  where->copy({&plain, memory.get(), {1, 1, 1}});
  run(*where, *kernel, 1000);
  const auto end = where->mark(false);
  EXPECT_EQ(stand_in_hip::end_kernel(), 0);
  end->wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), expected + "<1000>");
}

TEST_F(hip_printing, a_failed_assertion_throws_once_and_only_after_its_launch) {
  testing::internal::CaptureStdout();
  run(*where, *kernel, 1);
  const auto before = where->mark(false);
  run(*where, *kernel, -7);
  EXPECT_TRUE(before->reached());
  EXPECT_TRUE(throws(errc::kernel, "kernel first failed in 1 work-item(s): <-7>", [&] { where->finish(); }));
  run(*where, *kernel, 2);
  where->finish();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "<1><2>");
}

} // namespace
} // namespace falx::backends
