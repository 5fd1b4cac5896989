#include "lowering/ptx/circular_constants.hpp"

#include "lowering/analysis/reachability.hpp"
#include "lowering/ptx/common.hpp"

namespace falx::lowering::ptx {

void write_circular_constants(llvm::Function& entry) {
  llvm::SmallVector<llvm::GlobalVariable*> circular;
  for (llvm::GlobalVariable& variable : entry.getParent()->globals())
    if (variable.hasInitializer() && llvm::is_contained(reached_from(*variable.getInitializer()), &variable))
      circular.push_back(&variable);
  builder out(&entry.getEntryBlock(), entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (llvm::GlobalVariable* variable : circular) {
    out.CreateAlignedStore(variable->getInitializer(), variable, variable->getAlign());
    variable->setInitializer(llvm::Constant::getNullValue(variable->getValueType()));
    variable->setConstant(false);
  }
}

} // namespace falx::lowering::ptx
