#pragma once

#include <llvm/IR/Module.h>
#include <memory>

namespace falx::lowering::spirv {

struct rebuilt_kernel {
  std::unique_ptr<llvm::Module> module;
  std::uint64_t flags = 0; ///< The flags of image/spirv_abi.hpp that say which parameters the entry has.
  std::uint64_t static_local_bytes = 0;
  unsigned level = 12; ///< The version of SPIR-V that it needs: 12 is 1.2.
};

/// Copies the kernel into a new module, using only a short list of constructs that LLVM's SPIR-V back end is known to
/// handle. Pointers get the address spaces that `space_analysis` infers, undefined values become zero, and unused
/// parameters are left out. No operation keeps a flag that SPIR-V would read as a wider permission.
///
/// It assumes that all earlier passes have run, and refuses whatever they left that is not on its list.
rebuilt_kernel rebuild(llvm::Function& entry, unsigned dimensions);

} // namespace falx::lowering::spirv
