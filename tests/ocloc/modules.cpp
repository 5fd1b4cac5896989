// ocloc_modules FOLDER PROGRAM...: writes each SPIR-V module of the programs, as the back end would give it to Intel's
// driver at a kernel's first launch. For each card and kernel it prints a line with these fields, separated by tabs:
// the card, the build's options, the module's file, what the card lacks if there is no such file, and the kernel.

#include "backends/opencl/build.hpp"
#include "cli/elf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace {

using namespace falx;
using namespace backends::opencl;

struct card {
  std::string_view name; ///< As ocloc spells it.
  std::vector<std::uint32_t> sub_group_sizes;
  /// Only the larger card has doubles and correct division. Only it gets float atomics here, so both forms are built.
  bool is_large;
};

device_facts facts_for(const card& gpu) {
  device_facts facts{.has_sub_groups = true,
                     .can_require_sub_group_size = true,
                     .has_collectives = true,
                     .has_float_atomics = gpu.is_large,
                     .rounds_division_correctly = gpu.is_large,
                     .takes_wrap_decorations = true,
                     .is_intel_gpu = true,
                     .has_old_compiler = true};
  facts.description.limits.sub_group_sizes = gpu.sub_group_sizes;
  facts.description.limits.max_group_size = gpu.is_large ? 1024 : 512;
  return facts;
}

std::string lack_of(const card& gpu, const image::requirements& needed) {
  if (!gpu.is_large && (needed.aspects & image::bit(sycl::aspect::fp64)) != 0) return "fp64";
  if (needed.sub_group_size != 0 && std::ranges::count(gpu.sub_group_sizes, needed.sub_group_size) == 0)
    return fmt::format("sub-groups of {}", needed.sub_group_size);
  return {};
}

/// Names the file by its contents, so that equal modules share one.
std::string write_module(const std::string& folder, const std::vector<std::uint32_t>& words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]);
  std::string path = fmt::format("{}/{:016x}.spv", folder, std::hash<std::string_view>{}(bytes));
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void list_code(const std::string& folder, const std::string& label, const image::kernel& kernel,
               const image::code& code, std::string_view module) {
  for (const card& gpu : {card{"tgllp", {8, 16, 32}, false}, card{"pvc", {16, 32}, true}}) {
    const device_facts facts = facts_for(gpu);
    const std::string lack = lack_of(gpu, image::requirements_of(kernel, &code));
    const module_fit fit =
        fit_for(code, facts, sub_group_size_for(kernel, code, facts), switches_for(facts, false, true));
    const std::string file = lack.empty() ? write_module(folder, fit_module(module, fit)) : "";
    const bool doubles = may_double_registers(facts, required_group_items(kernel, code));
    fmt::print("{}\t{}\t{}\t{}\t{}: {}\n", gpu.name, build_options(facts, doubles), file, lack, label, kernel.name);
  }
}

void list_program(const std::string& folder, const std::string& path) {
  const std::string bytes = (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
  for (const image::table& table : image::decode(cli::elf_section(bytes, image::table_section)))
    for (const image::kernel& kernel : table.kernels)
      for (const image::code& code : kernel.codes)
        if (code.target == image::target::spirv)
          list_code(folder, path.substr(path.rfind('/') + 1), kernel, code, table.modules[code.index]);
}

} // namespace

int main(int argc, char** argv) {
  for (int i = 2; i < argc; ++i) list_program(argv[1], argv[i]);
}
