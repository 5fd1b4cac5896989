#include "lowering/host/common/atomics.hpp"

#include "lowering/analysis/accesses.hpp"
#include "lowering/host/common/body.hpp"
#include "lowering/steps.hpp"

namespace falx::lowering::host {

bool may_become_plain(const Instruction& atomic, const options& settings) {
  if (!is_enabled(settings, "plain-atomics")) return false;
  const llvm::StringRef scope = atomic.getContext().getSyncScopeName(*llvm::getAtomicSyncScopeID(&atomic)).value_or("");
  if (!scope.empty() && scope != "device") return true;
  const Value* address = address_of(atomic);
  return address != nullptr && is_local(address);
}

} // namespace falx::lowering::host
