// The CUDA back end under WSL 2 and on Jetsons, as the stand-in driver and a folder of files imitate them.

#include "backends/cuda/diagnosis.hpp"
#include "backends/cuda/installation.hpp"
#include "fixture.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <fstream>

namespace falx::backends {
namespace {

namespace fs = std::filesystem;
using sycl::aspect;
using testing::HasSubstr;

struct cuda_machine : cuda_back_end {
  void start(const char* machine, const char* backing = "") {
    setenv("STAND_IN_CUDA_MACHINE", machine, 1);
    setenv("FALX_CUDA_MALLOC_SHARED", backing, 1);
    found = cuda::discover();
    stand_in_cuda::take_calls();
  }
  ~cuda_machine() override {
    for (const char* name :
         {"STAND_IN_CUDA_MACHINE", "FALX_CUDA_MALLOC_SHARED", "STAND_IN_CUDA_MIB", "STAND_IN_CUDA_PINNED_MIB"})
      unsetenv(name);
  }

  bool has(aspect wanted) { return (gpu().description().aspects & image::bit(wanted)) != 0; }
  bool shares_managed_memory() {
    return allocate(gpu(), 64, memory_kind::shared) && calls_of("cuMemAllocManaged") != 0;
  }
  bool can_allocate(memory_kind kind, std::size_t size) {
    void* const memory = gpu().allocate(kind, size, 1);
    if (memory != nullptr) gpu().release(kind, memory, size);
    return memory != nullptr;
  }
  /// Launches a kernel that is given no memory.
  static void launch(stream& where, loaded_kernel& kernel, const void* result = nullptr) {
    const char arguments = 0;
    where.run({&kernel, &arguments, {1, 1, 1}, {}, 0, result});
  }
};

/// Ends a child process by the fault itself, also under a sanitizer.
void touch(std::byte* memory) {
  std::signal(SIGSEGV, SIG_DFL);
  *static_cast<volatile std::byte*>(memory) = std::byte{1};
}

TEST_F(cuda_machine, shared_memory_and_its_aspects_follow_the_machine_and_the_setting) {
  const struct {
    const char* machine;
    const char* backing;
    bool is_managed;
    bool is_atomic;
  } cases[] = {{"", "", true, true},
               {"", "pinned", false, false},
               {"wsl", "auto", false, false},
               {"orin", "", false, false},
               {"thor", "", true, true},
               {"thor", "PINNED\r", false, true},
               {"wsl", "managed", true, false},
               {"orin", " \"Managed\" ", true, false}};
  for (const auto& each : cases) {
    SCOPED_TRACE(std::string(each.machine) + " " + each.backing);
    start(each.machine, each.backing);
    EXPECT_TRUE(has(aspect::usm_shared_allocations));
    EXPECT_EQ(has(aspect::usm_atomic_shared_allocations), each.is_atomic);
    EXPECT_EQ(shares_managed_memory(), each.is_managed);
    check_allocations(gpu());
  }
  start("wsl", "manged");
  EXPECT_TRUE(found.devices.empty());
  EXPECT_THAT(found.description.problems.at(0).remedy, HasSubstr("unset that variable"));
}

TEST_F(cuda_machine, the_host_may_use_shared_memory_while_a_kernel_runs_that_does_not) {
  for (const char* machine : {"wsl", "orin"}) {
    start(machine);
    const auto shared = allocate(gpu(), 64, memory_kind::shared);
    const auto kernel = load(gpu(), image::kernel_kind::range);
    const auto stream = gpu().open_stream(0);
    launch(*stream, *kernel);
    shared[0] = std::byte{5};
    std::byte copied{};
    gpu().open_stream(0)->copy({&copied, shared.get(), {1, 1, 1}});
    EXPECT_EQ(copied, std::byte{5});
  }
}

TEST_F(cuda_machine, managed_memory_faults_on_the_host_until_every_kernel_is_known_to_have_ended) {
  start("wsl", "managed");
  const auto shared = allocate(gpu(), 64, memory_kind::shared);
  const auto kernel = load(gpu(), image::kernel_kind::range);
  const auto first = gpu().open_stream(0);
  const auto second = gpu().open_stream(0);
  launch(*first, *kernel);
  launch(*second, *kernel);
  second->finish();
  EXPECT_EXIT(touch(shared.get()), testing::KilledBySignal(SIGSEGV), "");
  second->follow(*first->mark(false));
  second->mark(false)->wait();
  shared[0] = std::byte{1};
}

TEST_F(cuda_machine, copies_and_fills_leave_managed_memory_to_the_driver_while_a_kernel_runs) {
  start("orin", "managed");
  const auto kernel = load(gpu(), image::kernel_kind::range);
  const auto running = gpu().open_stream(0);
  const auto stream = gpu().open_stream(0);
  // These are the sizes that Falx would pass through pinned memory of its own, were they in device memory.
  for (const std::size_t size : {96, 96 * 180'000}) {
    const auto shared = allocate(gpu(), size, memory_kind::shared);
    launch(*running, *kernel);
    const bytes source = noise(size);
    bytes back(size);
    stream->copy({shared.get(), source.data(), {size, 1, 1}});
    stream->copy({back.data(), shared.get(), {size, 1, 1}});
    stream->finish();
    EXPECT_EQ(std::memcmp(back.data(), source.data(), size), 0);
    for (const std::size_t unit : {4, 3, 24}) {
      stream->fill(shared.get(), noise(unit), 96 / unit);
      stream->copy({back.data(), shared.get(), {96, 1, 1}});
      stream->finish();
      EXPECT_EQ(std::memcmp(&back[96 - unit], noise(unit).data(), unit), 0);
    }
  }
}

TEST_F(cuda_machine, gives_no_hint_to_a_driver_that_takes_none) {
  for (const auto& [machine, backing, takes_hints] :
       {std::tuple{"wsl", "", false}, {"orin", "managed", false}, {"thor", "", true}}) {
    start(machine, backing);
    const auto shared = allocate(gpu(), 64, memory_kind::shared);
    const auto stream = gpu().open_stream(0);
    gpu().expect_host_read(shared.get());
    launch(*stream, *load(gpu(), image::kernel_kind::range), shared.get());
    stream->prefetch(shared.get(), 64);
    stream->advise(shared.get(), 64, 1);
    stream->finish();
    const auto is_hint = [](const std::string& call) {
      return call.starts_with("cuMemAdvise") || call.starts_with("cuMemPrefetch");
    };
    EXPECT_EQ(std::ranges::any_of(stand_in_cuda::take_calls(), is_hint), takes_hints) << machine;
  }
}

TEST_F(cuda_machine, oversubscribes_only_a_discrete_gpu_that_can_fault_on_pages) {
  setenv("STAND_IN_CUDA_MIB", "64", 1);
  for (const auto& [machine, can] : {std::pair{"", true}, {"wsl", false}, {"orin", false}, {"thor", false}}) {
    start(machine, "managed");
    EXPECT_TRUE(can_allocate(memory_kind::shared, 60 << 20)) << machine;
    EXPECT_EQ(can_allocate(memory_kind::shared, 65 << 20), can) << machine;
  }
}

TEST_F(cuda_machine, copies_still_work_once_all_pinned_memory_is_taken) {
  setenv("STAND_IN_CUDA_PINNED_MIB", "2", 1);
  start("wsl");
  const auto all = allocate(gpu(), 2 << 20, memory_kind::shared);
  ASSERT_NE(all, nullptr);
  EXPECT_FALSE(can_allocate(memory_kind::shared, 1));
  for (const std::size_t size : {100, 17 << 20}) {
    const bytes source = noise(size);
    bytes back(size);
    const auto memory = allocate(gpu(), size);
    const auto stream = gpu().open_stream(0);
    stream->copy({memory.get(), source.data(), {size, 1, 1}});
    stream->copy({back.data(), memory.get(), {size, 1, 1}});
    stream->finish();
    EXPECT_EQ(std::memcmp(back.data(), source.data(), size), 0);
  }
}

TEST_F(cuda_machine, a_gpu_needs_no_pci_address_and_no_peers) {
  start("orin");
  const selection::device_description& facts = gpu().description();
  EXPECT_TRUE(facts.integrated);
  EXPECT_EQ(facts.unusable, "");
  EXPECT_EQ(facts.pci_address, "");
  EXPECT_FALSE(facts.numa_node || has(aspect::ext_intel_device_id));
  EXPECT_TRUE(gpu(0).open_stream(0) && gpu(1).open_stream(0));
  EXPECT_FALSE(gpu(0).can_access(gpu(1), false));

  stand_in_cuda::fail("cuDeviceGetPCIBusId=801");
  start("wsl");
  EXPECT_EQ(gpu().description().pci_address, "");
}

/// A folder that stands for a system's root.
struct cuda_installation : testing::Test {
  ~cuda_installation() override { fs::remove_all(root); }

  fs::path place(const std::string& file) const {
    const fs::path whole = root + file;
    fs::create_directories(whole.parent_path());
    return whole;
  }
  void add(const std::string& file) const { const std::ofstream made(place(file)); }
  void install(const std::string& part, const std::string& folder) const {
    const std::string name = "/libdriver_part_" + part + ".so";
    fs::copy_file(FALX_DRIVER_PARTS + name, place(folder + name));
  }

  /// Opens the driver in a child, since it would stay loaded. The pattern is for its answer, or for the failure.
  void expect_opening(const char* pattern) const {
    const auto open = [this] {
      try {
        std::cerr << cuda::open_driver(root, "libdriver_part_outer.so").require<int (*)()>("driver_part")();
      } catch (const support::library_error& error) {
        std::cerr << error.what();
      }
      std::_Exit(0);
    };
    EXPECT_EXIT(open(), testing::ExitedWithCode(0), pattern);
  }
  selection::driver_problem without_library() const { return cuda::diagnose_library("", cuda::inspect_system(root)); }
  selection::driver_problem without_gpu() const {
    return cuda::diagnose_start(CUDA_ERROR_NO_DEVICE, "", cuda::inspect_system(root));
  }

  const std::string root = testing::TempDir() + "falx-root-" + std::to_string(getpid());
};

TEST_F(cuda_installation, finds_wsls_driver_only_under_wsl) {
  for (const char* part : {"inner", "middle", "outer"}) install(part, "/usr/lib/wsl/lib");
  expect_opening("^libdriver_part_outer.so: ");
  add("/dev/dxg");
  expect_opening("^7$");
}

TEST_F(cuda_installation, finds_a_jetsons_driver_with_its_parts_and_names_one_that_is_missing) {
  add("/etc/nv_tegra_release");
  install("outer", "/opt/nvidia/l4t-gpu-libs/nvgpu");
  expect_opening("^libdriver_part_outer.so: ");
  add("/dev/nvgpu/igpu0/ctrl");
  install("middle", "/usr/lib/aarch64-linux-gnu/nvidia");
  expect_opening("^libdriver_part_inner.so: ");
  install("inner", "/usr/lib/aarch64-linux-gnu/tegra");
  expect_opening("^7$");
  // The compiler is opened with the driver, so this damaged one is noticed.
  add("/usr/lib/aarch64-linux-gnu/nvidia/libnvidia-ptxjitcompiler.so.1");
  expect_opening("libnvidia-ptxjitcompiler.so.1: ");
}

TEST_F(cuda_installation, never_advises_a_linux_driver_under_wsl) {
  add("/dev/dxg");
  EXPECT_FALSE(without_library().hardware_present);
  EXPECT_THAT(without_library().remedy, HasSubstr("driver in Windows"));
  add("/usr/lib/wsl/lib/libcuda.so.1");
  EXPECT_TRUE(without_gpu().hardware_present);
  EXPECT_THAT(without_gpu().remedy, HasSubstr("no Linux driver"));
}

TEST_F(cuda_installation, gives_a_jetson_its_own_remedies) {
  add("/etc/nv_tegra_release");
  EXPECT_TRUE(without_library().hardware_present);
  EXPECT_THAT(without_library().remedy, HasSubstr("nvidia-l4t-cuda"));
  EXPECT_THAT(without_gpu().remedy, HasSubstr("--runtime nvidia"));
  add("/dev/nvmap");
  EXPECT_THAT(without_gpu().remedy, HasSubstr("dmesg"));
  EXPECT_THAT(cuda::diagnose_library("undefined symbol", cuda::inspect_system(root)).remedy, HasSubstr("JetPack 6"));
}

} // namespace
} // namespace falx::backends
