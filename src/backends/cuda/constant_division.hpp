#pragma once

// Division by a known integer, as a multiplication by its reciprocal (Granlund and Montgomery, "Division by invariant
// integers using multiplication"). The driver does not do this: given a constant, it still takes about 20 instructions
// for 32 bits and 70 for 64.

#include "image/patch_site.hpp"

namespace falx::backends::cuda {

/// PTX that does what the division at that site does, if the low bits of `divisor` are what it divides by. For a
/// divisor of zero, it is the site's own instruction.
std::string divide_by_constant(const image::patch_site& site, std::uint64_t divisor);

} // namespace falx::backends::cuda
