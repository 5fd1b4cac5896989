#include "lowering/unit/lowerings.hpp"

#include "lowering/checked/lower_checked.hpp"
#include "lowering/checked/marks.hpp"
#include "lowering/neutral/neutral.hpp"
#include "lowering/steps.hpp"
#include "lowering/transforms/wide_subsets.hpp"

namespace falx::lowering {

result lower(image::target target, llvm::Module& module, const options& settings) {
  if (target == image::target::host && checked::has_checked_kernels(module)) return lower_checked(module, settings);
  // Only AMD's processors have sub-groups of more than 32 lanes, and their lowering answers for each of them.
  if (target != image::target::amdgcn) run_step(module, settings, "wide-subsets", answer_wide_subsets, false);
  if (target != image::target::host) run_step(module, settings, "finish-unrolling", finish_unrolling);
  switch (target) {
#define FALX_CASE(name)                                                                                                \
  case image::target::name: return lower_##name(module, settings);
    FALX_TARGETS(FALX_CASE)
#undef FALX_CASE
  }
  llvm::reportFatalInternalError("falx: no such target");
}

} // namespace falx::lowering
