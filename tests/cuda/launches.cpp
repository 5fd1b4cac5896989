// What the CUDA back end compiles, and how it launches that.

#include "backends/cuda/allocations.hpp"
#include "fixture.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace falx::backends {
namespace {

using image::kernel_kind;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Of each launch since the last call.
std::vector<bool> early_starts() {
  std::vector<bool> early;
  for (const stand_in_cuda::launch& each : stand_in_cuda::take_launches()) early.push_back(each.early);
  return early;
}

TEST_F(cuda_back_end, starts_neither_a_cooperative_launch_nor_the_next_one_early) {
  ASSERT_TRUE(gpu().launches_cooperatively());
  const auto kernel = load(gpu(), kernel_kind::nd_range, triggering);
  const auto stream = gpu().open_stream(0);
  const char arguments = 0;
  for (const bool cooperative : {false, true, false, false})
    stream->run({kernel.get(), &arguments, {128, 1, 1}, {64, 1, 1}, 0, nullptr, cooperative});
  stream->finish();
  EXPECT_THAT(early_starts(), ElementsAre(true, false, false, true));
  EXPECT_EQ(calls_of("cuLaunchCooperativeKernel"), 1);
}

TEST_F(cuda_back_end, leaves_slack_after_local_accessors_unless_fewer_blocks_would_fit) {
  const auto kernel = load(gpu(), kernel_kind::nd_range, ptx);
  const auto stream = gpu().open_stream(0);
  const auto slack = [&](std::uint64_t threads, std::uint64_t bytes) {
    stream->run({kernel.get(), "", {threads, 1, 1}, {threads, 1, 1}, bytes, nullptr});
    stream->finish();
    return stand_in_cuda::take_launches().back().local_bytes - bytes;
  };
  ASSERT_EQ(gpu().description().limits.local_memory_bytes, 227U << 10);
  EXPECT_EQ(slack(256, 0), 0U);
  EXPECT_EQ(slack(1024, 1024 * 40), 16U * 40);
  EXPECT_EQ(slack(1024, 16 * 4), 64U * 8);
  EXPECT_EQ(slack(32, 32 * 8), 16U * 8);
  // A multiprocessor has 228 KiB, of which the driver takes 1 for each block.
  EXPECT_EQ(slack(256, 56 << 10), 0U);
  EXPECT_EQ(slack(256, 55 << 10), 1024U);
  EXPECT_EQ(slack(1024, (227 << 10) - 8), 8U);
  EXPECT_EQ(slack(1024, 227 << 10), 0U);
}

TEST_F(cuda_back_end, tells_the_gpus_id_and_memory_speed) {
  const selection::hardware_details& hardware = gpu().description().hardware;
  EXPECT_EQ(hardware.device_id, 0x2330U);
  EXPECT_EQ(hardware.memory_clock_mhz, 2619U);
  EXPECT_EQ(hardware.memory_bytes_per_second, 3'352'320'000'000U);
}

TEST_F(cuda_back_end, covers_any_range_exactly_in_grids_that_the_driver_takes) {
  for (const std::uint8_t items_per_thread : {1, 4}) {
    const auto kernel = load(gpu(), kernel_kind::range, ptx, items_per_thread);
    for (const extents size : {extents{1, 1, 1},
                               {1000, 1, 1},
                               {3'000'001, 1, 1},
                               {(1ULL << 41) + 5, 1, 1},
                               {3, 40'000'000, 1},
                               {1, 1, 9'000'000},
                               {1025, 777, 13}}) {
      std::uint64_t items = 0;
      for (const stand_in_cuda::launch& each : launches_of(*kernel, size)) {
        std::uint64_t covered = 1;
        for (unsigned axis = 0; axis < 3; ++axis) {
          const std::uint64_t extra = axis == 0 ? each.geometry.wide_blocks * (items_per_thread - 1) : 0;
          const std::uint64_t reach = (each.blocks[axis] + extra) * each.block_size[axis];
          covered *= std::min(reach, size[axis] - each.geometry.first[axis]);
        }
        items += covered;
      }
      EXPECT_EQ(items, size[0] * size[1] * size[2]);
    }
  }
}

TEST_F(cuda_back_end, splits_a_tall_nd_range_over_launches) {
  const auto launches = launches_of(*load(gpu(), kernel_kind::nd_range), {8, 140'000, 1}, {4, 2, 1});
  ASSERT_EQ(launches.size(), 2U);
  EXPECT_EQ(launches[1].geometry.first[1], launches[0].blocks[1]);
  EXPECT_EQ(launches[0].blocks[1] + launches[1].blocks[1], 70'000U);
}

TEST_F(cuda_back_end, compiles_again_with_fewer_registers_only_for_a_group_that_needs_it) {
  stand_in_cuda::set_kernel_registers(200);
  const auto kernel = load(gpu(), kernel_kind::nd_range);
  EXPECT_EQ(launches_of(*kernel, {256, 1, 1}, {256, 1, 1}).at(0).register_limit, 0U);
  EXPECT_EQ(launches_of(*kernel, {1024, 1, 1}, {1024, 1, 1}).at(0).register_limit, 64U);
}

TEST_F(cuda_back_end, compiles_a_kernel_at_its_first_launch_and_not_again) {
  const auto kernel = load(gpu(), kernel_kind::nd_range);
  EXPECT_EQ(stand_in_cuda::live().modules, 0);
  for (const std::uint64_t size : {64, 128}) launches_of(*kernel, {size, 1, 1}, {32, 1, 1});
  EXPECT_EQ(stand_in_cuda::live().modules, 1);
}

TEST_F(cuda_back_end, declares_the_group_size_and_frees_the_registers_of_a_grid_that_leaves_room) {
  const auto kernel =
      gpu().load({{.kind = kernel_kind::nd_range, .dimensions = 2}, code_of(kernel_kind::nd_range, ptx), ptx});
  const std::uint64_t units = gpu().description().compute_units;
  const auto ptx_for = [&](std::uint64_t groups, std::uint64_t width) {
    return launches_of(*kernel, {groups * width, 2, 1}, {width, 2, 1}).at(0).ptx;
  };
  EXPECT_THAT(ptx_for(2 * units, 64), HasSubstr("first()\n.reqntid 64, 2, 1\n.minnctapersm 1\n{"));
  EXPECT_THAT(ptx_for(2 * units + 1, 64), HasSubstr("first()\n.reqntid 64, 2, 1\n{"));
  EXPECT_THAT(ptx_for(units + 1, 512), HasSubstr("first()\n.reqntid 512, 2, 1\n{"));
  EXPECT_THAT(ptx_for(1, 512), HasSubstr("first()\n.reqntid 512, 2, 1\n{"));
  EXPECT_EQ(stand_in_cuda::live().modules, 3);
  EXPECT_THAT(launches_of(*load(gpu(), kernel_kind::nd_range), {1 << 20, 1, 1}, {64, 1, 1}).at(0).ptx,
              HasSubstr("first()\n.maxntid 64, 1, 1\n{"));
}

// A hierarchical kernel may require a size of the program, and yet be launched with another.
TEST_F(cuda_back_end, declares_the_group_size_unless_the_module_does) {
  const image::kernel required{.kind = kernel_kind::nd_range, .required_group_size = {64, 1, 1}};
  for (const bool declared : {false, true}) {
    const auto kernel = gpu().load({required, code_of(required.kind, ptx, {.declares_group_size = declared}), ptx});
    EXPECT_THAT(launches_of(*kernel, {1, 1, 1}, {1, 1, 1}).at(0).ptx,
                HasSubstr(declared ? "first()\n.minnctapersm 1\n{" : "first()\n.maxntid 1, 1, 1\n.minnctapersm 1\n{"));
  }
}

TEST_F(cuda_back_end, runs_the_code_whose_occupancy_it_has_reported) {
  const auto kernel = load(gpu(), kernel_kind::nd_range);
  EXPECT_NE(launches_of(*kernel, {64, 1, 1}, {64, 1, 1}).at(0).ptx, ptx);
  gpu().groups_per_compute_unit(*kernel, 64, 0);
  EXPECT_EQ(launches_of(*kernel, {64, 1, 1}, {64, 1, 1}).at(0).ptx, ptx);
}

TEST_F(cuda_back_end, starts_a_kernel_early_only_where_its_code_then_waits) {
  const auto launch_of = [&](const char* module) {
    return launches_of(*load(gpu(), kernel_kind::range, module), {1, 1, 1}).at(0);
  };
  EXPECT_FALSE(launch_of(ptx).early);
  EXPECT_TRUE(launch_of(waiting).early);
  EXPECT_EQ(launch_of(waiting).ptx, ".version 7.8\n.target sm_90\n.visible .entry first()\n{\ngriddepcontrol.wait;\n}");
  EXPECT_THAT(launch_of(triggering).ptx, AllOf(HasSubstr("launch_dependents"), Not(HasSubstr("//"))));

  for (const auto& [name, value] : {std::array{"STAND_IN_CUDA_LEVEL", "89"}, {"STAND_IN_CUDA_VERSION", "12020"}}) {
    setenv(name, value, 1);
    found = cuda::discover();
    EXPECT_FALSE(launch_of(triggering).early) << name;
    EXPECT_EQ(launch_of(triggering).ptx, triggering) << name;
    unsetenv(name);
  }
}

TEST_F(cuda_back_end, lets_neither_a_large_grid_nor_a_long_run_wait_on_the_gpu) {
  const auto trigger = load(gpu(), kernel_kind::nd_range, triggering);
  const auto stream = gpu().open_stream(0);
  const auto run = [&](std::uint64_t groups) { stream->run({trigger.get(), "", {groups, 1, 1}, {1, 1, 1}, 0}); };
  for (const std::uint64_t groups : {1000, 1000, 1, 1000}) run(groups);
  EXPECT_THAT(early_starts(), ElementsAre(true, true, true, false));
  for (int i = 0; i < 10; ++i) run(1);
  EXPECT_THAT(early_starts(), ElementsAre(true, true, true, true, true, true, true, true, false, true));
}

TEST_F(cuda_back_end, runs_the_noalias_version_only_for_whole_allocations_of_which_the_written_ones_are_distinct) {
  const auto kernel = load_with_noalias_version(gpu());
  const auto runs_second = [&](std::array<const void*, 3> pointers) {
    gpu().open_stream(0)->run({kernel.get(), static_cast<const void*>(pointers.data()), {1, 1, 1}, {}, 0});
    return stand_in_cuda::take_launches().at(0).ptx.starts_with("// noalias");
  };
  const auto a = allocate(gpu(), 1024);
  const auto b = allocate(gpu(1), 1024, memory_kind::shared);
  auto c = allocate(gpu(), 100, memory_kind::host);
  EXPECT_TRUE(runs_second({a.get(), b.get(), c.get()}));
  EXPECT_TRUE(runs_second({a.get(), b.get(), a.get()}));
  EXPECT_TRUE(runs_second({nullptr, b.get(), nullptr}));
  EXPECT_FALSE(runs_second({b.get(), b.get(), c.get()}));
  EXPECT_FALSE(runs_second({a.get(), b.get(), b.get()}));
  EXPECT_FALSE(runs_second({a.get() + 16, b.get(), c.get()}));
  EXPECT_FALSE(runs_second({a.get(), b.get(), &kernel}));
  const void* const freed = c.get();
  c.reset();
  EXPECT_FALSE(runs_second({a.get(), b.get(), freed}));
}

TEST_F(cuda_back_end, refuses_ptx_in_which_a_patch_does_not_find_its_place) {
  image::code code = code_of(kernel_kind::nd_range, ptx);
  ++code.patch_sites.back().offset;
  const auto kernel = gpu().load({{.kind = kernel_kind::nd_range}, code, ptx});
  EXPECT_TRUE(test::throws(sycl::errc::build, "placeholder", [&] { launches_of(*kernel, {1, 1, 1}, {1, 1, 1}); }));
}

TEST_F(cuda_back_end, patches_only_recorded_sites_and_lowers_no_version) {
  constexpr const char* text = ".version 7.7\n.target sm_70\n.visible .entry first()\n{\n// wait\n// wait\n}";
  image::code code = code_of(kernel_kind::range, text);
  code.patch_sites.pop_back();
  code.isa_version = 81;
  EXPECT_EQ(launches_of(*gpu().load({{.kind = kernel_kind::range}, code, text}), {1, 1, 1}).at(0).ptx,
            ".version 8.1\n.target sm_90\n.visible .entry first()\n{\ngriddepcontrol.wait;\n// wait\n}");
}

TEST_F(cuda_back_end, gives_inline_ptx_the_version_of_the_driver_and_shows_why_that_refuses_it) {
  const auto launch_of = [&](const char* module) {
    const image::code code = code_of(kernel_kind::range, module, {.has_inline_ptx = true});
    return launches_of(*gpu().load({{.kind = kernel_kind::range}, code, module}), {1, 1, 1}).at(0);
  };
  for (const auto& [driver, version] :
       {std::array{"11070", ".version 7.7"}, {"12040", ".version 8.4"}, {"15000", ".version 9.0"}}) {
    setenv("STAND_IN_CUDA_VERSION", driver, 1);
    found = cuda::discover();
    EXPECT_THAT(launch_of(ptx).ptx, HasSubstr(version));
    unsetenv("STAND_IN_CUDA_VERSION");
  }
  EXPECT_TRUE(test::throws(sycl::errc::build, "Missing .version directive\nThis kernel has inline PTX",
                           [&] { launch_of("nonsense"); }));
}

TEST_F(cuda_back_end, specialises_sixteen_times_and_then_shares_general_code) {
  constexpr const char* reading = ".version 7.7\n.visible .entry first()\n{\n// width\n}";
  const auto kernel = load(gpu(), kernel_kind::nd_range, reading);
  for (int round = 0; round < 2; ++round)
    for (std::uint64_t width = 1; width <= 20; ++width)
      EXPECT_THAT(launches_of(*kernel, {width, 1, 1}, {width, 1, 1}).at(0).ptx,
                  HasSubstr(width <= 16 ? fmt::format("mov.b32 %r1, {:#x};", width) : reading));
  EXPECT_EQ(stand_in_cuda::live().modules, 17);
}

TEST(noalias_condition, takes_no_pointer_that_may_be_the_end_of_the_allocation_before) {
  alignas(16) const char memory[96]{};
  const cuda::noalias_condition condition(std::vector<image::noalias_pointer>{{0, true}, {8, false}});
  const auto holds = [&](std::array<const char*, 2> pointers) {
    return condition.holds(static_cast<const void*>(pointers.data()));
  };
  cuda::record_allocation(memory, 32);
  cuda::record_allocation(memory + 32, 31);
  cuda::record_allocation(memory + 64, 32);
  EXPECT_FALSE(holds({memory, memory + 32}));
  EXPECT_TRUE(holds({memory, memory + 64}));
  for (const int start : {0, 32, 64}) cuda::forget_allocation(memory + start);
}

TEST_F(cuda_back_end, keeps_allocations_from_touching_until_that_costs_too_much_or_does_not_fit) {
  constexpr std::size_t mebibyte = 1 << 20;
  setenv("STAND_IN_CUDA_MIB", "256", 1);
  found = cuda::discover();
  const auto used = [&] { return 256 * mebibyte - gpu().free_memory().value_or(0); };
  for (int round = 0; round < 2; ++round) {
    const auto first = allocate(gpu(), mebibyte);
    EXPECT_EQ(used(), mebibyte + 1);
    const auto second = allocate(gpu(), mebibyte);
    EXPECT_EQ(used(), 2 * mebibyte + 1);
  }
  const auto most = allocate(gpu(), 255 * mebibyte);
  EXPECT_NE(allocate(gpu(), mebibyte), nullptr);
  unsetenv("STAND_IN_CUDA_MIB");
}

} // namespace
} // namespace falx::backends
