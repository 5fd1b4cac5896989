#pragma once

#include <llvm/Support/MemoryBufferRef.h>

#include <optional>

namespace falx::lowering {

/// The major version of the LLVM that wrote the bitcode, if that is newer than ours. LLVM promises only to read older
/// bitcode.
std::optional<unsigned> newer_writer_of(llvm::MemoryBufferRef bitcode);

} // namespace falx::lowering
