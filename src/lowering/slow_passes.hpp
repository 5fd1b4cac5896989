#pragma once

// A few of LLVM's optimisations take time with the square of a function's length, or worse. They are skipped in the
// rare function that is long enough for that to take minutes. No target relies on them.

#include <llvm/IR/OptBisect.h>

namespace llvm {
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace falx::lowering {

/// Marks the module, so that no pass is skipped in it or in its copies.
void keep_slow_passes(llvm::Module& module);

/// For the optimiser.
void skip_slow_passes(llvm::PassInstrumentationCallbacks& callbacks);

/// For the code generator, while this object exists.
class slow_pass_gate : llvm::OptPassGate {
public:
  explicit slow_pass_gate(llvm::Module& module);
  slow_pass_gate(const slow_pass_gate&) = delete;
  slow_pass_gate& operator=(const slow_pass_gate&) = delete;
  ~slow_pass_gate() override;

private:
  bool isEnabled() const override { return true; }
  bool shouldRunPass(llvm::StringRef pass, llvm::StringRef unit) const override;

  llvm::Module& m_module;
  llvm::OptPassGate& m_previous;
};

} // namespace falx::lowering
