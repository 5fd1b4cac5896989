#include "lowering/unit/lowerings.hpp"

namespace falx::lowering {

result lower(image::target target, llvm::Module& module, const options& settings) {
  switch (target) {
#define FALX_CASE(name)                                                                                                \
  case image::target::name: return lower_##name(module, settings);
    FALX_TARGETS(FALX_CASE)
#undef FALX_CASE
  }
  llvm::reportFatalInternalError("falx: no such target");
}

} // namespace falx::lowering
