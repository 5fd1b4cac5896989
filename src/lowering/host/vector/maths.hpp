#pragma once

// Maths functions on all lanes at once, as accurate as OpenCL requires. Each goes by the name of its `double` form.

#include "lowering/host/vector/gang.hpp"

namespace falx::lowering::host {

bool has_vector_maths(llvm::StringRef name);

/// For lanes of half, float or double.
Value* vector_maths(gang& g, llvm::StringRef name, builder::values arguments, llvm::FastMathFlags flags);

} // namespace falx::lowering::host
