#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::spirv {

/// Replaces each load from a constant offset in the arguments by the parameters that hold those words. Other loads
/// still read the buffer of arguments, which the runtime need not send if there are none.
///
/// It must follow `make_entry`, and `split_integers`, since it takes only loads of legal scalars.
void promote_arguments(llvm::Function& entry);

} // namespace falx::lowering::spirv
