#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Works around a bug in PoCL 7. If `spirv_switch::pocl` is set, each divisor that is not a constant passes through a
/// volatile variable. It must precede `add_decoy_loop`, which keeps that variable private to each work-item.
///
/// In `if (wanted) x = in[i + a / b]`, that driver's LLVM 19 sees that every lane of a vector has the same quotient. It
/// then divides only if the first lane takes the branch, so the other lanes may use an undefined address.
void hide_divisors(llvm::Function& entry);

} // namespace falx::lowering::spirv
