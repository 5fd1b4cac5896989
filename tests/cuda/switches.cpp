// What each name in FALX_DISABLE changes in the CUDA back end.

#include "fixture.hpp"
#include "support/optimisations.hpp"

#include <sched.h>

#include <thread>

namespace falx::backends {
namespace {

using image::kernel_kind;

struct cuda_switches : cuda_back_end {
  /// `is_used` must say yes, except when that name is given, alone or through "all".
  static void expect_switch(const char* name, const std::function<bool()>& is_used) {
    for (const std::string_view names : {"", name, "usual-launch", "all"}) {
      support::disable_optimisations(names);
      stand_in_cuda::take_calls();
      EXPECT_EQ(is_used(), names != name && names != "all") << name << " with FALX_DISABLE=" << names;
    }
    support::disable_optimisations("");
  }

  stand_in_cuda::launch launch_of(kernel_kind kind, const char* module, std::uint8_t items_per_thread = 1) {
    return launch_of(*load(gpu(), kind, module, items_per_thread));
  }

  stand_in_cuda::launch launch_of(loaded_kernel& kernel) {
    const void* const pointers[3] = {};
    gpu().open_stream(0)->run({&kernel, static_cast<const void*>(pointers), {1 << 24, 1, 1}, {64, 1, 1}, 0});
    return stand_in_cuda::take_launches().at(0);
  }

  bool compiles(kernel_kind kind, const char* module, const char* text) {
    return launch_of(kind, module).ptx.find(text) != std::string::npos;
  }
};

TEST_F(cuda_switches, turn_off_each_change_to_a_launch) {
  constexpr auto reading = ".version 7.7\n.visible .entry first()\n{\n// width\n}";
  expect_switch("launch-constants", [&] { return compiles(kernel_kind::nd_range, reading, "mov.b32 %r1, 0x40;"); });
  expect_switch("launch-bounds", [&] { return compiles(kernel_kind::nd_range, ptx, ".maxntid 64"); });
  expect_switch("distinct-pointers", [&] { return launch_of(*load_with_noalias_version(gpu())).ptx == noalias_ptx; });
  expect_switch("overlapped-launches", [&] { return compiles(kernel_kind::range, waiting, "griddepcontrol"); });
  expect_switch("overlapped-launches", [&] { return launch_of(kernel_kind::range, waiting).early; });
  expect_switch("thread-coarsening", [&] { return launch_of(kernel_kind::range, ptx, 4).geometry.wide_blocks != 0; });
  expect_switch("narrow-ids", [&] { return launch_of(kernel_kind::range, ptx).geometry.id_mask != UINT64_MAX; });
}

TEST_F(cuda_switches, copy_an_input_record_only_from_host_memory_for_a_large_launch) {
  const image::code code = code_of(kernel_kind::nd_range, ptx, {.input_record = {.offset = 8, .bytes = 48}});
  const auto kernel = gpu().load({{.kind = kernel_kind::nd_range, .argument_bytes = 16}, code, ptx});
  const auto host = allocate(gpu(), 64, memory_kind::host);
  const auto device = allocate(gpu(), 64);
  const auto stream = gpu().open_stream(0);
  const auto copies = [&](const std::byte* record, std::uint64_t items) {
    const void* const pointers[] = {nullptr, record};
    stream->run({kernel.get(), static_cast<const void*>(pointers), {items, 1, 1}, {64, 1, 1}, 0});
    stream->finish();
    return calls_of("cuMemcpyAsync") != 0;
  };
  expect_switch("record-copies", [&] { return copies(host.get() + 16, 1 << 24); });
  EXPECT_FALSE(copies(host.get() + 24, 1 << 24)) << "past the end of the allocation";
  EXPECT_FALSE(copies(host.get(), 1 << 10));
  EXPECT_FALSE(copies(device.get(), 1 << 24));
  EXPECT_FALSE(copies(nullptr, 1 << 24));
}

TEST_F(cuda_switches, turn_off_each_change_to_how_memory_moves) {
  const auto shared = allocate(gpu(), 64, memory_kind::shared);
  const auto kernel = load(gpu(), kernel_kind::range);
  const auto stream = gpu().open_stream(0);
  expect_switch("short-patterns", [&] {
    stream->fill(shared.get(), std::array<std::byte, 8>{}, 8);
    return calls_of("cuMemsetD8Async") == 1;
  });
  expect_switch("result-prefetch", [&] {
    stream->run({kernel.get(), "", {1, 1, 1}, {}, 0, shared.get()});
    return calls_of("cuMemPrefetchAsync") == 1;
  });
  expect_switch("deferred-commands", [&] {
    std::byte plain{};
    stand_in_cuda::prolong_next_kernel();
    stream->run({kernel.get(), "", {1, 1, 1}, {}, 0});
    stand_in_cuda::take_calls();
    // The kernel ends once some thread waits for it. The calls until then tell whether the copy tried not to.
    bool asked = false;
    std::thread ender([&] {
      for (bool waits = false; !waits; std::this_thread::yield())
        for (const std::string& call : stand_in_cuda::take_calls()) {
          asked |= call == "cuStreamQuery";
          waits |= call == "cuStreamSynchronize";
        }
      stand_in_cuda::end_kernel();
    });
    stream->copy({&plain, shared.get(), {1, 1, 1}});
    ender.join();
    stream->finish();
    return asked;
  });
}

TEST_F(cuda_switches, keep_a_small_result_on_the_host_until_atomics_may_touch_it) {
  const auto is_advised = [&](const std::byte* result) {
    gpu().expect_host_read(result);
    return calls_of("cuMemAdvise 3") == 1;
  };
  expect_switch("host-results", [&] { return is_advised(allocate(gpu(), 64, memory_kind::shared).get() + 8); });
  stand_in_cuda::take_calls();
  EXPECT_FALSE(is_advised(allocate(gpu(), 1 << 16, memory_kind::shared).get()));
  EXPECT_FALSE(is_advised(allocate(gpu(), 64).get()));

  const auto first = allocate(gpu(), 8, memory_kind::shared);
  const auto second = allocate(gpu(), 8, memory_kind::shared);
  const auto stream = gpu().open_stream(0);
  const auto prefetches = [&](image::ptx_atomic_pointers atomics) {
    image::code code = code_of(kernel_kind::range, ptx);
    code.flags |= atomics.encode();
    const auto kernel = gpu().load({{.kind = kernel_kind::range, .argument_bytes = 24}, code, ptx});
    const void* const pointers[] = {first.get(), second.get(), nullptr};
    stream->run({kernel.get(), static_cast<const void*>(pointers), {1, 1, 1}, {}, 0});
    stream->finish();
    return calls_of("cuMemPrefetchAsync");
  };
  EXPECT_TRUE(is_advised(first.get()));
  EXPECT_TRUE(is_advised(second.get()));
  EXPECT_FALSE(is_advised(second.get())) << "once is enough";
  EXPECT_EQ(prefetches({}), 0);
  EXPECT_EQ(prefetches({1, 3}), 1);
  EXPECT_FALSE(is_advised(second.get()));
  EXPECT_EQ(prefetches(image::ptx_atomic_pointers::unknown()), 1);
  EXPECT_FALSE(is_advised(first.get()));
}

TEST_F(cuda_switches, turn_off_staged_copies) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) < 2)
    GTEST_SKIP() << "copies are staged only with two processors or more";
  const std::vector<std::byte> plain(16 << 20);
  const auto memory = allocate(gpu(), plain.size());
  expect_switch("staged-copies", [&] {
    gpu().open_stream(0)->copy({memory.get(), plain.data(), {plain.size(), 1, 1}});
    return calls_of("cuMemcpyAsync") > 1;
  });
}

} // namespace
} // namespace falx::backends
