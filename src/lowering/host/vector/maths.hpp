#pragma once

// Maths functions on all lanes at once. Each is named as its `double` form is. maths/maths.hpp has the assumptions.

#include "lowering/host/vector/gang.hpp"

namespace falx::lowering::host {

bool has_vector_maths(llvm::StringRef name);

/// The lanes must be half, float or double.
Value* vector_maths(gang& g, llvm::StringRef name, const builder::values& arguments, llvm::FastMathFlags flags);

} // namespace falx::lowering::host
