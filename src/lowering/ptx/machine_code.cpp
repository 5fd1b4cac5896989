#include "lowering/ptx/machine_code.hpp"

#include "image/ptx_abi.hpp"
#include "lowering/ptx/toolkit.hpp"
#include "lowering/scratch_file.hpp"

#include <llvm/Support/Program.h>

namespace falx::lowering::ptx {
namespace {

// ptxas takes about 20 ms to start, and about as long again for each 10 kB. So a batch of kernels spends about
// 0.6 s in it at most, and the largest file, which has 16 batches, 10 s.
constexpr std::size_t budget_bytes = 300'000;
constexpr std::size_t bytes_per_start = 10'000;

/// Returns nothing if that fails.
std::optional<std::string> assemble(const std::string& assembler, const std::string& text, const image::code& code) {
  scratch_file input;
  scratch_file output;
  if (llvm::errorToBool(input.create("ptx")) || llvm::errorToBool(output.create("cubin")) ||
      llvm::errorToBool(input.write([&](llvm::raw_ostream& out) { out << text; })))
    return {};
  const std::string level = "--gpu-name=sm_" + std::to_string(code.level);
  const llvm::StringRef words[] = {assembler, level, input.path(), "-o", output.path()};
  // An empty name stands for /dev/null.
  const std::optional<llvm::StringRef> silence[] = {"", "", ""};
  if (llvm::sys::ExecuteAndWait(assembler, words, std::nullopt, silence) != 0) return {};
  return output.take();
}

} // namespace

void embed_machine_code(result& built, const options& settings) {
  const auto request = settings.targets.find(image::target::ptx);
  if (request == settings.targets.end() || request->second.levels.empty()) return;
  const std::optional<std::string> assembler = find_assembler();
  if (!assembler) return;

  std::size_t left = budget_bytes;
  const auto embed = [&](std::uint32_t index, const image::code& code) -> std::optional<std::uint32_t> {
    const std::size_t cost = built.modules[index].size() + bytes_per_start;
    if (cost > left) return {};
    left -= cost;
    std::optional<std::string> made = assemble(*assembler, built.modules[index], code);
    if (!made || made->empty()) return {};
    built.modules.push_back(std::move(*made));
    return built.modules.size() - 1;
  };
  for (lowered_kernel& kernel : built.kernels)
    for (image::code& code : kernel.codes) {
      if (!llvm::is_contained(request->second.levels, code.level)) continue;
      if (!image::ptx_flags::decode(code.flags).has_pinned_results) continue;
      for (image::alternative& other : code.alternatives) other.machine_code = embed(other.index, code);
      code.machine_code = embed(code.index, code);
    }
}

} // namespace falx::lowering::ptx
