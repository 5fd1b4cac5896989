#pragma once

// Runs LLVM's own passes and code generators. Their headers stay out of this one, which keeps it quick to parse.

#include <llvm/Support/Error.h>

#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace falx::lowering {

/// Makes a machine that generates position-independent code. The first call registers LLVM's targets.
std::unique_ptr<llvm::TargetMachine> make_machine(std::string_view triple, std::string_view processor,
                                                  std::string_view features, unsigned optimisation);

struct pipeline_tuning {
  bool unroll_loops = true;
  bool vectorise_loops = false;
  bool vectorise_straight_lines = false;
  int inline_threshold = -1; ///< -1 keeps LLVM's default.
};

/// Runs pipelines written as for `opt -passes=`, such as "default<O2>" or "function(sroa,instcombine)".
///
/// Never set LLVM's command-line options to tune them: those are shared with the host's compiler and with the other
/// targets' threads. Use pass parameters, function attributes and loop metadata.
class pass_runner {
public:
  /// With no machine, passes assume a plain target. The machine must outlive the runner.
  explicit pass_runner(llvm::TargetMachine* machine, const pipeline_tuning& tuning = {});
  ~pass_runner();

  // No analysis is kept from one run to the next, so the caller may change the code in between.
  void run(llvm::Module& module, std::string_view pipeline);
  void run(llvm::Function& function, std::string_view pipeline);

private:
  struct state;
  std::unique_ptr<state> m_state;
};

enum class output_kind : bool { assembly, object };

/// Runs the code generator. The errors that it reports to the context are returned as the error.
llvm::Expected<std::string> emit(llvm::Module& module, llvm::TargetMachine& machine, output_kind kind);

/// Stops the program, naming the step, if the module is not valid IR.
void verify(const llvm::Module& module, std::string_view step);

} // namespace falx::lowering
