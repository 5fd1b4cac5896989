#pragma once

#include "lowering/ptx/listing.hpp"

namespace falx::lowering::ptx {

/// Makes each store take its data from a register of the stored width, by truncating a wider one first. It works on
/// text, because the code generator forms such stores by itself. The user's text is left alone.
///
/// PTX lets a store truncate its register. But if a floating-point instruction wrote the register, NVIDIA's compiler
/// (CUDA 13.0, driver 580) converts the value to an integer instead.
void truncate_before_stores(listing& lines);

} // namespace falx::lowering::ptx
