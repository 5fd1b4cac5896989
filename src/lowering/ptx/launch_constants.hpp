#pragma once

#include "image/patch_site.hpp"

#include <llvm/IR/Function.h>

#include <map>

namespace falx::lowering::ptx {

/// Emits reads that carry a launch constant's mark, so that the runtime can write their values into the PTX. Each is
/// inline assembly, which LLVM treats as an unknown value without effects.
class launch_constant_reader {
public:
  explicit launch_constant_reader(llvm::Function& entry) : m_entry(entry) {}

  /// Each value is read once, at the start of the kernel. The caller promises that it lies from `least` to `most`.
  llvm::Value* read(image::value_source source, std::uint64_t offset, unsigned bytes, std::uint64_t least = 0,
                    std::uint64_t most = UINT64_MAX);

private:
  llvm::Function& m_entry;
  std::map<std::tuple<image::value_source, std::uint64_t, unsigned>, llvm::Value*> m_known;
};

/// Whether the value is such a read.
bool is_launch_constant(const llvm::Value& value);

/// Replaces each load of an argument that the neutral module marks as a launch constant with such a read. It takes only
/// integers of 32 or 64 bits. PTX needs the read to be aligned, so a member of a packed structure stays a load.
void mark_constant_arguments(llvm::Function& entry);

} // namespace falx::lowering::ptx
