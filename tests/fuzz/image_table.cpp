// Fuzzes the readers of the image table and of the ELF file that contains it.

#include "backends/registry.hpp"
#include "cli/elf.hpp"
#include "image/patcher.hpp"
#include "image/table.hpp"
#include "selection/program.hpp"

#include <cstdlib>

namespace {

/// Whatever `decode` accepts, the patcher must accept too, and the table must survive being written again.
void use(const falx::image::table& table) noexcept {
  const auto patch = [&](const auto& version) {
    if (version.patch_sites.empty()) return;
    const std::string_view module = table.modules.at(version.index);
    if (apply_patches(module, version.patch_sites, &falx::image::patch_site::placeholder) != module) std::abort();
  };
  for (const auto& kernel : table.kernels)
    for (const auto& code : kernel.codes) {
      patch(code);
      for (const auto& alternative : code.alternatives) patch(alternative);
    }
  falx::image::decode(falx::image::encode(table));
}

void read_tables(std::string_view bytes) try {
  falx::selection::program images;
  for (const auto& table : falx::image::decode(bytes)) {
    for (const auto& kernel : table.kernels) images.add(kernel);
    use(table);
  }
  images.summary(falx::backends::registry());
  for (const auto* target : falx::image::all_targets()) images.shortfall_on({.target = target});
} catch (const falx::image::format_error&) {
  return;
}

template <typename Number> std::string bytes_of(Number value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// A table with the right checksum, which the fuzzer could never guess. The input's first byte chooses the format, and
/// its second says how many of the last bytes are modules. Those between are the records.
std::string table_around(std::string_view input) {
  if (input.size() < 2) return {};
  const std::uint32_t format = 1 + static_cast<unsigned char>(input[0]) % falx::image::format_version;
  const std::size_t module_bytes = std::min<std::size_t>(static_cast<unsigned char>(input[1]), input.size() - 2);
  const std::string_view records = input.substr(2, input.size() - 2 - module_bytes);
  std::uint32_t checksum = 2166136261U;
  for (const unsigned char byte : records) checksum = (checksum ^ byte) * 16777619U;
  return "FALXIMG\n" + bytes_of(format) + bytes_of(checksum) + bytes_of<std::uint64_t>(records.size()) +
         std::string(input.substr(2)) + std::string(64, '\0');
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view bytes(data, size);
  read_tables(bytes);
  read_tables(table_around(bytes));
  try {
    read_tables(falx::cli::elf_section(bytes, falx::image::table_section));
  } catch (const falx::cli::elf_error&) {
    return 0;
  }
  return 0;
}
