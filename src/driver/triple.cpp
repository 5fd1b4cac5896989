#include "driver/triple.hpp"

#include "driver/targets.hpp"

#include <fmt/format.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Triple.h>

namespace falx::driver {
namespace {

/// A build's -L may well name the folder of another architecture's libfalx, so the file's machine must match too.
bool has_library_for(const image::host_architecture& wanted, const std::string& folder) {
  const auto file = llvm::MemoryBuffer::getFileSlice(folder + "/libfalx.so", sizeof(llvm::ELF::Elf64_Ehdr), 0);
  return file &&
         llvm::support::endian::read16le((*file)->getBufferStart() + offsetof(llvm::ELF::Elf64_Ehdr, e_machine)) ==
             llvm::ELF::convertArchNameToEMachine(wanted.name);
}

} // namespace

const image::host_architecture* architecture_of(const std::string& triple) {
  const llvm::Triple parsed(llvm::Triple::normalize(triple));
  if (!parsed.isOSLinux() || parsed.isX32() || parsed.getEnvironment() == llvm::Triple::GNUILP32) return nullptr;
  return image::find_host_architecture(llvm::Triple::getArchTypeName(parsed.getArch()));
}

std::string describe_unsupported(const std::string& triple) {
  const llvm::Triple parsed(triple);
  const bool is_device = parsed.isNVPTX() || parsed.isAMDGPU() || parsed.isSPIROrSPIRV();
  return fmt::format("unsupported host '{}' in --target; use x86_64-linux-gnu or aarch64-linux-gnu{}", triple,
                     is_device ? ", and name devices in -fsycl-targets" : "");
}

std::string find_cross_library(const image::host_architecture& wanted, const library_places& places) {
  const std::string triple = fmt::format("{}-linux-gnu", wanted.name);
  const std::string beside = fmt::format("{}/{}", llvm::sys::path::parent_path(places.own_folder).str(), triple);
  std::vector<std::string> folders(places.users_folders.begin(), places.users_folders.end());
  folders.push_back(beside + "/lib");
  for (const char* prefix : {"/usr/local", "/usr", ""})
    for (const std::string& folder : std::array<std::string, 3>{"/lib/" + triple, "/lib64", "/lib"})
      folders.push_back(fmt::format("{}{}{}", places.sysroot, prefix, folder));
  for (const std::string& folder : folders)
    if (has_library_for(wanted, folder)) return folder;
  throw usage_error(fmt::format("there is no libfalx for {} to link with; install Falx for that architecture in {} or "
                                "in the --sysroot, or name the library's folder with -L, as Falx's docs/arm.md says",
                                triple, beside));
}

} // namespace falx::driver
