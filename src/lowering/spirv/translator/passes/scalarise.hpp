#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Splits every vector and aggregate into its members. Drivers use their vectors to run several work-items at once, so
/// they would split a kernel's own in any case.
///
/// It splits loads and stores too, so it must follow `lower_atomics`. It refuses to load or store a vector whose
/// elements do not fill whole bytes.
void scalarise(llvm::Function& function);

} // namespace falx::lowering::spirv
