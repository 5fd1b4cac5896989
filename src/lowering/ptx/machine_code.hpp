#pragma once

#include "lowering/target.hpp"

namespace falx::lowering::ptx {

/// Has NVIDIA's assembler, `ptxas`, make machine code of the kernels' PTX, and adds that to the modules. A program's
/// first run can then start a kernel while the driver is still compiling it.
///
/// Only the levels that the build names get it, since machine code runs on one generation of GPUs and takes time to
/// make. A kernel goes without if no `ptxas` is found, if that refuses the level, if the kernel has inline PTX, or if
/// the batch has more PTX than a limit. Such a kernel runs just the same, so none of those is reported.
void embed_machine_code(result& built, const options& settings);

} // namespace falx::lowering::ptx
