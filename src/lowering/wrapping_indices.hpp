#pragma once

#include <llvm/IR/PassManager.h>

namespace falx::lowering {

/// Keeps LLVM's loop vectoriser from a loop whose counters wrap at two different widths, as in `a[i % 4] + b[u32(i)]`.
/// It must run just before that pass, and a pipeline names it "falx-wrapping-indices".
///
/// The vectoriser takes such indices to be consecutive, behind a test that they do not wrap. LLVM 22 leaves out the
/// test of the narrower one if it has one for the wider, and the loop then reads past `a[3]`. This pass only adds
/// metadata to loops, so it has no premises.
struct wrapping_indices_pass : llvm::PassInfoMixin<wrapping_indices_pass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace falx::lowering
