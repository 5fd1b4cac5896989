#pragma once

// Emits the maths functions whose results C leaves to the library, within SYCL's bounds for every argument. Vector and
// scalar code both get them from here, so a result does not depend on whether its argument is uniform, on the
// instruction set, or on the C library. Each function is named as its `double` form is.
//
// A lane's result depends only on its own arguments: if some lanes need the slow path, the others keep the fast path's
// result. Inactive lanes may hold poison, and never decide a branch. Kernels are assumed not to read errno or the
// floating-point exception flags.

#include "lowering/host/common/processor.hpp"
#include "lowering/options.hpp"

namespace falx::lowering::host {

/// The C name of the function that the call computes. It is empty unless the callee is an intrinsic or is in
/// c_maths.hpp, and works on half, float, double or vectors of them.
llvm::StringRef maths_name(const llvm::CallInst& call);

/// Whether `emit_maths` uses formulas.hpp in place of SLEEF, on a target with FMA. That is the optimisation
/// "inline-maths".
bool uses_formula(const options& settings, llvm::StringRef name);

struct maths_site {
  const options& settings;
  const processor& target;
  Value* mask = nullptr;    ///< The active lanes; null for scalars.
  bool approximate = false; ///< The `afn` flag.
};

/// The name must have a `library_arity`. The builder's block must have no terminator yet, and the builder may end up in
/// another block.
Value* emit_maths(builder& b, const maths_site& site, llvm::StringRef name, builder::values arguments);

} // namespace falx::lowering::host
