#include "lowering/target.hpp"

namespace falx::lowering {

result lower_amdgcn(llvm::Module& /*module*/, const options& /*settings*/) {
  llvm::reportFatalInternalError("falx: no flag selects the amdgcn target yet");
}

} // namespace falx::lowering
