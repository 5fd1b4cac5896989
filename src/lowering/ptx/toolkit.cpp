#include "lowering/ptx/toolkit.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace falx::lowering::ptx {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

constexpr const char* usual_toolkit = "/usr/local/cuda";

/// The folders that CUDA_HOME and CUDA_PATH name.
std::vector<std::string> named_toolkits() {
  std::vector<std::string> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    const std::string value = llvm::sys::Process::GetEnv(variable).value_or("");
    const llvm::StringRef typed = llvm::StringRef(value).trim(" \t\r\n\"'");
    llvm::SmallString<128> root;
    if (!typed.empty() && !fs::real_path(typed, root, /*expand_tilde=*/true)) roots.emplace_back(root);
  }
  return roots;
}

/// Falx's own prefix comes first, because in a conda environment it holds the libdevice that Falx depends on.
std::vector<std::string> toolkits_for_maths(const options& settings) {
  std::vector<std::string> roots{parent_path(parent_path(settings.resource_directory)).str()};
  llvm::append_range(roots, named_toolkits());
  llvm::SmallString<128> assembler;
  if (const auto found = find_assembler(); found && !fs::real_path(*found, assembler))
    roots.emplace_back(parent_path(parent_path(assembler)));
  roots.emplace_back(usual_toolkit);
  return roots;
}

} // namespace

std::optional<std::string> find_assembler() {
  for (const std::string& root : named_toolkits())
    if (auto found = llvm::sys::findProgramByName("ptxas", {root + "/bin"})) return *found;
  if (auto found = llvm::sys::findProgramByName("ptxas")) return *found;
  if (auto found = llvm::sys::findProgramByName("ptxas", {std::string(usual_toolkit) + "/bin"})) return *found;
  return {};
}

std::string find_maths_library(const options& settings) {
  std::vector<std::string> files{settings.resource_directory + "/ptx-maths.bc"};
  for (const std::string& root : toolkits_for_maths(settings))
    files.push_back(root + "/nvvm/libdevice/libdevice.10.bc");
  files.emplace_back("/usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc");
  for (const std::string folder : {"/usr/lib", "/usr/lib64", "/usr/share"})
    files.push_back(folder + "/clc/nvptx64--.bc");
  for (const std::string& file : files)
    if (fs::is_regular_file(file)) return file;
  llvm::reportFatalUsageError(
      "falx: a kernel calls a maths function, and there is no library of those for NVIDIA GPUs; "
      "set CUDA_HOME to a CUDA toolkit, install LLVM's libclc, or leave cuda out of "
      "-fsycl-targets");
}

} // namespace falx::lowering::ptx
