#include "lowering/amdgcn/code_generator.hpp"

#include "lowering/pipeline.hpp"
#include "lowering/scratch_file.hpp"
#include "support/check.hpp"

#include <fmt/format.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Program.h>

#include <filesystem>

namespace falx::lowering::amdgcn {
namespace {

/// Clang's path is absolute, or relative to Falx's prefix.
std::string find_clang(const options& settings) {
  return std::filesystem::path(settings.resource_directory) / "../.." / FALX_CLANG;
}

std::string explain(llvm::StringRef errors, image::amdgcn_level level) {
  llvm::StringRef cause = (errors.contains("error: ") ? errors.split("error: ").second : errors).split('\n').first;
  cause.consume_front("error in backend: ");
  if (cause.consume_front("Cannot select: intrinsic %"))
    return fmt::format("it uses an intrinsic, {}, that {} lacks; test the processor's macro around that, or name other "
                       "GPUs in -fsycl-targets",
                       cause.str(), level.processor_name());
  return fmt::format("LLVM's AMD GPU back end refused it for {} ({})", level.target_id(), cause.take_front(200).str());
}

} // namespace

std::unique_ptr<llvm::TargetMachine> make_amdgcn_machine(image::amdgcn_level level) {
  return make_machine(triple, level.processor_name(), fmt::format("+wavefrontsize{}", level.wavefront_size()), 3);
}

llvm::Expected<std::string> generate(const llvm::Module& module, image::amdgcn_level level, const options& settings) {
  verify(module, "amdgcn");
  scratch_file input;
  scratch_file output;
  scratch_file errors;
  for (auto [file, suffix] : {std::pair{&input, "bc"}, {&output, "hsaco"}, {&errors, "txt"}})
    if (llvm::Error error = file->create(suffix)) return error;
  if (llvm::Error error = input.write_bitcode(module)) return error;

  // Private arrays must stay out of local memory, because a launch may ask for all that the source leaves. Machine CSE
  // lets a branch and a select share an `s_and`, which LLVM 22 then deletes as if only the branch used it. Without that
  // pass copies of 64-bit constants remain, which the peephole optimiser would cut down to 32 bits.
  const std::string words[] = {find_clang(settings),
                               "--no-default-config",
                               fmt::format("--target={}", triple),
                               "-mcpu=" + level.target_id(),
                               fmt::format("-mcode-object-version={}", code_object_version(level)),
                               settings.optimisation < 2 ? "-O1" : "-O3",
                               "-nogpulib",
                               "-w",
                               "-fno-crash-diagnostics",
                               "-Xclang=-disable-llvm-passes",
                               "-mllvm=-disable-promote-alloca-to-lds",
                               "-mllvm=-disable-machine-cse",
                               "-mllvm=-disable-peephole",
                               input.path().str(),
                               "-o",
                               output.path().str()};
  std::string ending;
  const int status = llvm::sys::ExecuteAndWait(words[0], llvm::to_vector_of<llvm::StringRef>(words), std::nullopt,
                                               {"", "", errors.path()}, 0, 0, &ending);
  if (status == 0) return output.take();
  const std::string messages = errors.take();
  return llvm::createStringError(explain(messages.empty() ? ending : messages, level));
}

std::uint32_t static_local_bytes(llvm::StringRef code_object, llvm::StringRef kernel) {
  const auto file = llvm::cantFail(llvm::object::ELF64LEObjectFile::create({code_object, "code object"}));
  const std::string descriptor = (kernel + ".kd").str();
  for (const llvm::object::ELFSymbolRef& symbol : file.getDynamicSymbolIterators()) {
    if (llvm::cantFail(symbol.getName()) != descriptor) continue;
    // The size is the first member of the kernel's descriptor.
    const std::uint64_t address = llvm::cantFail(symbol.getAddress());
    return llvm::support::endian::read32le(llvm::cantFail(file.getELFFile().toMappedAddr(address)));
  }
  FALX_UNREACHABLE();
}

} // namespace falx::lowering::amdgcn
