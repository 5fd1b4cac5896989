#pragma once

#include "lowering/pipeline.hpp"
#include "lowering/steps.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering {

/// Shorthand for the named steps of lowering/steps.hpp, so that each takes one line of a target's list.
class step_runner {
public:
  step_runner(const options& settings, pass_runner& llvm_passes) : m_settings(settings), m_llvm_passes(llvm_passes) {}

  void step(auto& unit, std::string_view name, auto&&... call) { run_step(unit, m_settings, name, call...); }
  void optimise(auto& unit, std::string_view name, auto&& pass) { run_optimisation(unit, m_settings, name, pass); }

  // These two run a pass on each function that the module defines.
  void step_each(llvm::Module& module, std::string_view name, void (*pass)(llvm::Function&)) {
    for (llvm::Function& function : module)
      if (!function.isDeclaration()) step(function, name, pass);
  }
  void optimise_each(llvm::Module& module, std::string_view name, void (*pass)(llvm::Function&)) {
    for (llvm::Function& function : module)
      if (!function.isDeclaration()) optimise(function, name, pass);
  }

  /// A pass that runs a pipeline of LLVM's own.
  auto llvm_passes(std::string_view pipeline) {
    return [this, pipeline](auto& unit) { m_llvm_passes.run(unit, pipeline); };
  }

private:
  const options& m_settings;
  pass_runner& m_llvm_passes;
};

} // namespace falx::lowering
