#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Replaces `pow(x, n)` by products, where n is a constant whole number from 2 to 8.
///
/// The error is at most n - 1 ulp, and SYCL allows 16. Zeros, infinities and NaN come out as `pow` gives them, and no
/// partial product overflows or underflows unless the result does. It takes floats, doubles and their vectors. It must
/// run before the body is copied, so that all versions give the same bits.
void expand_constant_powers(Function& body);

} // namespace falx::lowering::host
