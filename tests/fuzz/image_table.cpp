// Fuzzes the readers of the image table and of the ELF file that contains it.

#include "backends/registry.hpp"
#include "cli/elf.hpp"
#include "image/table.hpp"
#include "selection/program.hpp"

namespace {

void read_tables(std::string_view bytes) try {
  falx::selection::program images;
  for (const auto& table : falx::image::decode(bytes)) {
    for (const auto& kernel : table.kernels) images.add(kernel);
    falx::image::decode(falx::image::encode(table));
  }
  images.summary(falx::backends::registry());
  for (const auto* target : falx::image::all_targets()) images.shortfall_on({.target = target});
} catch (const falx::image::format_error&) {
  return;
}

template <typename Number> std::string bytes_of(Number value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Wraps the records in a table with the right checksum, because the fuzzer could never guess one.
std::string table_around(std::string_view records) {
  constexpr std::size_t magic_and_version = 12;
  std::uint32_t checksum = 2166136261U;
  for (const unsigned char byte : records) checksum = (checksum ^ byte) * 16777619U;
  return falx::image::encode({}).substr(0, magic_and_version) + bytes_of(checksum) +
         bytes_of<std::uint64_t>(records.size()) + std::string(records) + std::string(64, '\0');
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
