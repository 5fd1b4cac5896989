#include "lowering/host/passes/whole_gangs.hpp"

#include "lowering/host/common/body.hpp"

namespace falx::lowering::host {

void fix_sub_group_size(Function& body, unsigned width, pass_runner& passes) {
  llvm::Argument* size = body.getArg(parameter::sub_group_size);
  if (size->use_empty()) return;
  if (llvm::Argument* row = body.getArg(parameter::local_size); !row->use_empty()) {
    builder b(&*body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* multiple = b.CreateAnd(row, -std::int64_t{width});
    row->replaceUsesWithIf(multiple, [&](const llvm::Use& use) { return use.getUser() != multiple; });
  }
  size->replaceAllUsesWith(llvm::ConstantInt::get(size->getType(), width));
  passes.run(body, "correlated-propagation,instsimplify,simplifycfg,loop(loop-unroll-full),instsimplify,simplifycfg");
}

} // namespace falx::lowering::host
