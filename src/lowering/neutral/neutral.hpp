#pragma once

// From an extracted module (marks.hpp) to a neutral one (target.hpp).

#include "image/item_threads.hpp"
#include "lowering/target.hpp"

#include <memory>
#include <string>
#include <vector>

namespace falx::lowering {

struct checked_kernel {
  image::kernel description; ///< Complete but for its codes and omissions.
  diagnostic location;       ///< Of the user's function object; it has no text.
  /// Why only the CPU can run it, and where; no text if any device can.
  diagnostic host_only;
  /// Which function it calls whose file was built without this target, and where; no text if there is none.
  diagnostic unavailable;
  bool is_empty = false; ///< The user's code in it has no effect.
  /// How every target but the CPU must launch it.
  image::item_threads threads = image::item_threads::none;
};

struct neutral_modules {
  /// Without the unfinished kernels. Not to be lowered if there is an error.
  std::unique_ptr<llvm::Module> simplified;
  /// The same kernels with their variables still in memory. Only on request, and not always then.
  std::unique_ptr<llvm::Module> debuggable;
  /// What every target but the CPU gets in place of `simplified`. It is null if no kernel has another form there.
  std::unique_ptr<llvm::Module> with_item_threads;
  std::vector<checked_kernel> kernels;
  /// The SYCL_EXTERNAL functions that kernels or exported functions call, and that the module does not define.
  std::vector<std::string> imports;
  std::vector<diagnostic> diagnostics;
};

neutral_modules make_neutral(std::unique_ptr<llvm::Module> extracted, const options& settings, bool wants_debuggable);

/// Unrolls the long loops whose pragmas ask for it, which a neutral module keeps. The result is a neutral module too.
void finish_unrolling(llvm::Module& module);

/// Erases the kernels whose slots fail the test, and all that only they used.
void keep_kernels(llvm::Module& module, llvm::function_ref<bool(std::uint32_t slot)> keep);

} // namespace falx::lowering
