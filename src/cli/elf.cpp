#include "cli/elf.hpp"

#include <elf.h>

#include <cstring>

namespace falx::cli {
namespace {

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw elf_error("it is cut short or damaged");
  return bytes.substr(offset, size);
}

template <typename Record> Record record_at(std::string_view bytes, std::uint64_t offset) {
  Record record;
  std::memcpy(&record, slice(bytes, offset, sizeof record).data(), sizeof record);
  return record;
}

} // namespace

std::string_view elf_section(std::string_view file, std::string_view name) {
  if (!file.starts_with(ELFMAG))
    throw elf_error("it is not an ELF program: for a script, name the program that it runs");
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
    throw elf_error("it is not a 64-bit little-endian program");
  if (header.e_shoff == 0) throw elf_error("its section headers were removed: run it with FALX_EXPLAIN=1 instead");

  // Counts too large for the file's header are kept in the first section's.
  const auto first = record_at<Elf64_Shdr>(file, header.e_shoff);
  const std::uint64_t count = header.e_shnum == 0 ? first.sh_size : header.e_shnum;
  const std::uint64_t names_index = header.e_shstrndx == SHN_XINDEX ? first.sh_link : header.e_shstrndx;
  const auto section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto contents = [&](const Elf64_Shdr& entry) { return slice(file, entry.sh_offset, entry.sh_size); };

  const std::string_view names = contents(section(names_index));
  for (std::uint64_t index = 0; index < count; ++index) {
    const Elf64_Shdr entry = section(index);
    const std::string_view start = names.substr(std::min<std::size_t>(entry.sh_name, names.size()), name.size() + 1);
    if (start.substr(0, start.find('\0')) != name) continue;
    if (entry.sh_type == SHT_NOBITS) throw elf_error("it holds only debugging information: name the program itself");
    return contents(entry);
  }
  return {};
}

} // namespace falx::cli
