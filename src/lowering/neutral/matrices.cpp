#include "lowering/neutral/steps.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::neutral {

void lower_matrices(llvm::Module& module) {
  for (llvm::Function& function : module)
    if (calls_intrinsic(function, {"llvm.matrix."}))
      pass_runner(nullptr).run(function, "lower-matrix-intrinsics<minimal>");
}

} // namespace falx::lowering::neutral
