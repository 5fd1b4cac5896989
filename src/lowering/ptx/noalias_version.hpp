#pragma once

#include "image/table.hpp"

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Makes a copy of a kernel its noalias version, in which captured pointers are aligned and do not alias. Returns the
/// pointers, for the runtime to check at each launch. Only the accesses that analysis/captured_pointers.hpp lists get
/// alias scopes, so any other may still alias them all.
///
/// It returns no pointers, and the copy must be dropped, if the version would gain nothing or be too large, or if the
/// user's PTX has effects.
std::vector<image::noalias_pointer> assume_noalias(llvm::Function& entry);

} // namespace falx::lowering::ptx
