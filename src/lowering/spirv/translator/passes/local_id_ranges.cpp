#include "lowering/spirv/translator/passes/local_id_ranges.hpp"

#include "lowering/builtins.hpp"
#include "lowering/spirv/translator/common/ir.hpp"

#include <llvm/IR/ConstantRange.h>

namespace falx::lowering::spirv {

void bound_local_ids(llvm::Function& kernel) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(kernel))
    if (const auto which = builtin_called(*call); which == builtin::local_id || which == builtin::local_size)
      call->addRangeRetAttr({llvm::APInt(64, 0), llvm::APInt(64, image::spirv_largest_group + 1)});
}

} // namespace falx::lowering::spirv
