#include "lowering/ptx/swap_scopes.hpp"

#include "lowering/editing.hpp"

#include <llvm/Support/Regex.h>

namespace falx::lowering::ptx {

llvm::StringRef widest_swap_scope(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (const llvm::AtomicCmpXchgInst* swap : instructions_of<llvm::AtomicCmpXchgInst>(function))
      if (swap->getSyncScopeID() == llvm::SyncScope::System) return "sys";
  return "gpu";
}

void write_swap_scopes(listing& lines, llvm::StringRef scope) {
  const llvm::Regex unscoped(R"((atom\.(relaxed|acquire|release|acq_rel))((\.global|\.shared)?\.cas\.))");
  const std::string scoped = "\\1." + scope.str() + "\\3";
  for (ptx_line& line : lines)
    if (!line.is_users && llvm::StringRef(line.text).ltrim().starts_with("atom."))
      line.text = unscoped.sub(scoped, line.text);
}

} // namespace falx::lowering::ptx
