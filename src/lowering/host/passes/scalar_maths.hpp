#pragma once

#include "lowering/options.hpp"

#include <llvm/IR/Module.h>

namespace falx::lowering::host {

/// Redirects each remaining call of a function of maths/maths.hpp to an internal function that gives the same result as
/// vector code. x86's baseline code checks at run time whether the processor has FMA, and if so gives the same bits as
/// the other levels. Functions with exact results, such as `fmod`, and those of `long double` still call libm.
///
/// It must run last, because LLVM's passes hoist and merge these calls while they recognise them, and may create new
/// ones on vectors of any length. It assumes that every function has been through `compile_for`.
void lower_scalar_maths(llvm::Module& module, const options& settings);

} // namespace falx::lowering::host
