#pragma once

// Device code that crosses files. An object that imports or exports a SYCL_EXTERNAL function keeps its extracted
// modules in `image::bitcode_section`. The host's linker picks the objects, and so gathers those modules in the
// program; falx++ then finishes the waiting kernels from them, and links once more with the result.
//
// This relies on the one-definition rule: of several functions with one external name, any serves. What has internal
// linkage stays separate for each file, bound variables included.

#include "lowering/unit/compile.hpp"

namespace falx::lowering {

/// Keeps the modules in the host's object, and adds the symbols that make the linker bring in each import's object.
/// `settings` are what `parse_options` takes.
void keep_for_linking(llvm::Module& host, llvm::ArrayRef<source_module> modules, llvm::ArrayRef<std::string> settings,
                      llvm::ArrayRef<std::string> exports, const compiled_unit& unit, llvm::GlobalVariable& addresses);

struct finished_kernels {
  std::string object; ///< Empty where no kernel was waiting, or there is an error.
  std::vector<diagnostic> diagnostics;
};

/// Builds the waiting kernels of a linked program, given the whole of its bitcode section.
finished_kernels finish_kernels(llvm::StringRef section, const std::string& resource_directory);

} // namespace falx::lowering
