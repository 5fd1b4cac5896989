#pragma once

// Each transformation runs as a named step, so that it can be verified, shown to a test, timed by -ftime-trace and, if
// it is an optimisation, switched off. A step's unit is an llvm::Function or an llvm::Module.

#include "lowering/options.hpp"

#include <llvm/Support/TimeProfiler.h>

#include <string_view>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace falx::lowering {

/// Whether the options leave this optimisation on. The name must be listed in optimisations.hpp.
bool is_enabled(const options& settings, std::string_view optimisation);

/// Runs LLVM's verifier on the unit, and prints the unit, if the options ask for either.
void after_step(const llvm::Function& unit, const options& settings, std::string_view name);
void after_step(const llvm::Module& unit, const options& settings, std::string_view name);

/// Calls `step(unit, arguments...)`, for a step that the target cannot do without.
template <typename Unit>
void run_step(Unit& unit, const options& settings, std::string_view name, auto&& step, auto&&... arguments) {
  const llvm::TimeTraceScope traced(name);
  step(unit, arguments...);
  after_step(unit, settings, name);
}

/// Calls `step(unit, arguments...)`, unless the optimisation of that name is switched off.
template <typename Unit>
void run_optimisation(Unit& unit, const options& settings, std::string_view name, auto&& step, auto&&... arguments) {
  const llvm::TimeTraceScope traced(name);
  if (is_enabled(settings, name)) step(unit, arguments...);
  after_step(unit, settings, name);
}

} // namespace falx::lowering
