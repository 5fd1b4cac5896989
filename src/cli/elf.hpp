#pragma once

#include <stdexcept>
#include <string_view>

namespace falx::cli {

/// Bytes that are not a whole 64-bit little-endian ELF file. The text says what is wrong.
struct elf_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The contents of the first section of that name; empty if there is none. Throws elf_error.
std::string_view elf_section(std::string_view file, std::string_view name);

} // namespace falx::cli
