#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Spells out the host's sizes and offsets, in bytes, wherever a variable or an address computation has a type that the
/// GPU would lay out differently. For instance, x86 aligns `__int128` to 16 bytes and AMD GPUs to 8.
///
/// The module must still have the host's data layout. Constants and loads of such types remain, for `find_unsupported`.
void spell_out_host_layouts(llvm::Module& module, const llvm::DataLayout& device);

} // namespace falx::lowering::amdgcn
