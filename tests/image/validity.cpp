// The images of the device suite, held against the vendors' own checkers. The suite's programs are the arguments.

#include "cli/elf.hpp"
#include "image/table.hpp"

#include <gtest/gtest.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <algorithm>
#include <set>

namespace falx::image {
namespace {

std::vector<std::string> suite;

void for_each_kernel(llvm::function_ref<void(const std::string&, const table&, const kernel&)> visit) {
  for (const std::string& binary : suite) {
    const auto file = llvm::MemoryBuffer::getFile(binary);
    ASSERT_TRUE(file) << binary;
    for (const table& each : decode(cli::elf_section((*file)->getBuffer(), table_section)))
      for (const kernel& built : each.kernels) visit(binary, each, built);
  }
}

llvm::SmallVector<llvm::StringRef, 2> modules_of(const table& contents, const code& built) {
  llvm::SmallVector<llvm::StringRef, 2> modules{contents.modules[built.index]};
  for (const alternative& other : built.alternatives) modules.push_back(contents.modules[other.index]);
  return modules;
}

/// Runs `tool FILE options...` on each distinct module that the suite has for the target.
void check_modules(target which, const char* tool, std::vector<llvm::StringRef> words) {
  const auto program = llvm::sys::findProgramByName(tool);
  if (!program) GTEST_SKIP() << tool << " is not on PATH";
  llvm::SmallString<128> path;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("falx-image", name_of(which), path));
  const llvm::FileRemover remover(path);
  words.insert(words.begin(), {*program, path});

  std::set<std::string, std::less<>> seen;
  for_each_kernel([&](const std::string& binary, const table& each, const kernel& built) {
    for (const code& version : built.codes) {
      if (version.target != which) continue;
      for (const llvm::StringRef text : modules_of(each, version)) {
        if (!seen.emplace(text).second) continue;
        std::error_code error;
        llvm::raw_fd_ostream(path, error) << text;
        EXPECT_EQ(llvm::sys::ExecuteAndWait(*program, words), 0) << built.name << " in " << binary;
      }
    }
  });
  EXPECT_FALSE(seen.empty());
}

// A kernel that LLVM fails on is only a warning, and might not run in any test that has an OpenCL device.
TEST(images, llvm_makes_spirv_of_every_kernel_that_it_is_given) {
  for_each_kernel([](const std::string& binary, const table&, const kernel& built) {
    for (const omission& left_out : built.omissions)
      EXPECT_FALSE(left_out.reason.starts_with("LLVM")) << built.name << " in " << binary << ": " << left_out.reason;
  });
}

// `decode` has checked each site against its module. This checks that the compiler leaves none out.
TEST(images, all_ptx_has_the_sites_that_its_kind_of_kernel_needs) {
  for_each_kernel([](const std::string& binary, const table&, const kernel& built) {
    SCOPED_TRACE(built.name + " in " + binary);
    const auto check = [&](const std::vector<patch_site>& sites) {
      const auto count = [&](patch_kind kind) { return std::ranges::count(sites, kind, &patch_site::kind); };
      EXPECT_EQ(count(patch_kind::isa_version), 1);
      EXPECT_EQ(count(patch_kind::level), 1);
      EXPECT_EQ(count(patch_kind::launch_bounds), built.kind == kernel_kind::nd_range ? 1 : 0);
    };
    for (const code& version : built.codes) {
      if (version.target != target::ptx) continue;
      check(version.patch_sites);
      for (const alternative& other : version.alternatives) check(other.patch_sites);
    }
  });
}

TEST(images, ptxas_assembles_all_ptx) {
  check_modules(target::ptx, "ptxas", {"-arch=sm_90", "-O0", "-o", "/dev/null"});
}
TEST(images, spirv_val_accepts_all_spirv) { check_modules(target::spirv, "spirv-val", {}); }

} // namespace
} // namespace falx::image

int main(int count, char** words) {
  testing::InitGoogleTest(&count, words);
  falx::image::suite.assign(words + 1, words + count);
  return RUN_ALL_TESTS();
}
