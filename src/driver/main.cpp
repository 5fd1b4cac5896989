// falx++ runs Clang with the plugin, the headers and libfalx. If a linked file has kernels that call SYCL_EXTERNAL
// functions, it has falx-lower compile those kernels, and then links again with the result.

#include "driver/command_line.hpp"
#include "driver/onemath.hpp"
#include "driver/process.hpp"
#include "driver/rocm.hpp"
#include "image/sections.hpp"
#include "support/llvm_versions.hpp"
#include "support/pages.hpp"

#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <cstdlib>
#include <filesystem>

namespace {

using namespace falx::driver;
namespace fs = llvm::sys::fs;

constexpr const char* help = R"(usage: falx++ [FLAG...] FILE...

Compiles and links SYCL 2020 programs. It takes Clang's flags (falx++ -help
lists them), optimises at -O2 unless told otherwise, and adds these:

  -fsycl-targets=LIST     Build for these targets only: host, cuda, cuda:sm_NN,
                          hip, hip:gfxNNN, opencl, or DPC++'s and AdaptiveCpp's
                          names for them. CPU code is built too, unless the list
                          has no-host. Default: $FALX_TARGETS, or all but hip.
  --target=TRIPLE         Build for another host: aarch64-linux-gnu or
                          x86_64-linux-gnu.
  --rocm-path=FOLDER      Take the maths for AMD GPUs from this ROCm.
  -fsycl-id-queries-fit-in-int
                          Promise that no launch has 2^31 work-items or more.
  -fsanitize=sycl         Run kernels on the CPU under a checker, which reports
                          races, bad barriers and invalid accesses.
  -qmkl                   Link oneMath, from $ONEMATH_ROOT, in place of oneMKL.
  -fno-falx-vectorize     Run one work-item at a time on the CPU.
  -Rpass=falx, -Rpass-missed=falx
                          Say which kernels are vectorised for the CPU, or why not.
  -ffalx-dump=FOLDER      Write the kernels' IR there after each step.
  -ffalx-disable=LIST     Switch off the optimisations of those names, or all.
  -ffalx-verify           Run LLVM's verifier on the kernels after each step.

-fsycl and the other common flags of DPC++ and AdaptiveCpp are accepted.
)";

words read_arguments(int argc, char** argv) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> expanded(argv + 1, argv + argc);
  // When CMake uses falx++ as a launcher, the project's own compiler comes next. Drop it, since falx++ replaces it.
  if (expanded.size() >= 2 && llvm::StringRef(expanded[0]) == "--falx-launcher")
    expanded.erase(expanded.begin(), expanded.begin() + 2);
  if (auto error = llvm::cl::ExpansionContext(storage, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(expanded))
    throw usage_error(llvm::toString(std::move(error)));
  return {expanded.begin(), expanded.end()};
}

surroundings look_around(const char* own_name) {
  const std::string self = fs::getMainExecutable(own_name, nullptr);
  const std::string prefix = llvm::sys::path::parent_path(llvm::sys::path::parent_path(self)).str();
  const char* targets = std::getenv("FALX_TARGETS");
  const char* onemath = std::getenv("ONEMATH_ROOT");
  return {prefix + "/lib",
          prefix + "/" FALX_RESOURCE_DIR,
          targets != nullptr ? targets : "",
          llvm::is_contained({"icx", "clang"}, llvm::sys::path::filename(own_name)),
          find_onemath(onemath != nullptr ? onemath : "", prefix),
          rocm_places(prefix),
          std::filesystem::path(prefix) / FALX_CLANG}; // That path is absolute, or relative to the prefix.
}

/// Whether the name of the bitcode section occurs anywhere in the file. This cheap test saves most links from starting
/// falx-lower.
bool may_hold_bitcode(const std::string& file) {
  if (!fs::is_regular_file(file)) return false;
  const auto contents = llvm::MemoryBuffer::getFile(file, false, false);
  return contents && (*contents)->getBuffer().contains(falx::image::bitcode_section);
}

/// A Clang of another version is refused by falx-clang-check.so, in its own process.
void require_clang(const surroundings& where) {
  if (fs::exists(where.clang)) return;
  throw usage_error(fmt::format("this Falx was built for Clang {0}, but {1} does not exist; install Clang {0} there "
                                "again, or use a Falx that was built for the Clang that you have",
                                falx::llvm_versions::major, where.clang));
}

int finish_kernels(const plan& first_link, const surroundings& where, const redirection& streams) {
  const temporary_file object("o");
  int status = run(where.resource_directory + "/falx-lower", {{"finish", first_link.linked_file, object.path()}});
  std::uint64_t size = 0;
  if (status == 0 && !fs::file_size(object.path(), size) && size > 0)
    status = run(where.clang, {first_link.arguments, {"-w", "-Xlinker", object.path()}, first_link.libraries}, streams);
  if (status != 0) static_cast<void>(fs::remove(first_link.linked_file));
  return status;
}

int build(const plan& planned, const surroundings& where) {
  // Save standard input to a file, because a link may run Clang twice and both runs need the source.
  std::optional<temporary_file> source;
  redirection streams;
  if (planned.reads_standard_input && !planned.linked_file.empty()) {
    source.emplace("txt").write(read_file("-"));
    streams.input = source->path();
  }
  const int status = run(where.clang, {planned.arguments, planned.libraries}, streams);
  return status == 0 && may_hold_bitcode(planned.linked_file) ? finish_kernels(planned, where, streams) : status;
}

/// Prints Falx's version and Clang's in one write. With two, a reader such as `head -1` could close the pipe between
/// them, and Clang would fail.
int print_version(const plan& planned, const surroundings& where) {
  const temporary_file clangs("txt");
  const int status = run(where.clang, {planned.arguments}, {.output = clangs.path()});
  fmt::print("falx++ {}\n{}", FALX_VERSION, read_file(clangs.path()));
  return status;
}

} // namespace

int main(int argc, char** argv) try {
  // Clang fills over 100 MiB with small objects. Huge pages for its heap save it many page faults and TLB misses.
  if (falx::support::has_small_huge_pages())
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216", /*overwrite=*/0);
  const surroundings where = look_around(argv[0]);
  const plan planned = make_plan(read_arguments(argc, argv), where);
  if (planned.wants_help) {
    fmt::print("{}", help);
    return 0;
  }
  require_clang(where);
  for (const std::string& warning : planned.warnings) fmt::print(stderr, "falx++: warning: {}\n", warning);
  return planned.wants_version ? print_version(planned, where) : build(planned, where);
} catch (const usage_error& error) {
  fmt::print(stderr, "falx++: error: {}\n", error.what());
  return 1;
}
