#include "lowering/host/passes/aliasing.hpp"

#include "lowering/builtins.hpp"

namespace falx::lowering::host {

void drop_work_item_aliasing(Function& body) {
  const bool synchronises = llvm::any_of(llvm::instructions(body), [](const Instruction& each) {
    return each.isAtomic() || each.isVolatile() || is_collective(each);
  });
  for (Instruction& each : llvm::instructions(body)) {
    llvm::AAMDNodes kept;
    if (!synchronises) {
      kept = each.getAAMetadata();
      kept.Scope = kept.NoAlias = nullptr;
    }
    each.setAAMetadata(kept);
  }
}

} // namespace falx::lowering::host
