#pragma once

// The cost model, which estimates how wide a kernel's gangs should be. It affects only speed.

#include "lowering/host/common/body.hpp"
#include "lowering/host/common/processor.hpp"
#include "lowering/options.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::host {

enum class gang_width : std::uint8_t {
  /// Scalar code. It suits loops that lanes leave at different times, and that mostly gather, scatter or work on 64-bit
  /// integers, as in hashing keys of varying length or walking the rows of a sparse matrix.
  one_item,
  one_register,
  /// Two registers for each value. That halves what is done once for each gang. It also gives the processor two chains
  /// to overlap where each step waits for the one before, as in a dot product or a maths function.
  two_registers,
};

/// Chooses a width for each of the processors, for a body that is ready to be vectorised. Only a kernel that cannot
/// observe its sub-groups gets another width than one register. To run scalar, it must also have no barriers, local
/// memory or volatile accesses, through which its work-items could rely on running in step.
llvm::SmallVector<gang_width, 2> choose_widths(const kernel_body& prepared, llvm::ArrayRef<const processor*> targets,
                                               bool merges_groups, const options& settings, pass_runner& passes);

} // namespace falx::lowering::host
