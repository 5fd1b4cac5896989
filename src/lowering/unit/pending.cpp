#include "lowering/target.hpp"
namespace falx::lowering {
[[gnu::weak]] result lower_host(llvm::Module& m, const options&) {
  for (auto& k : kernels_of(m)) k.function->eraseFromParent();
  return {};
}
[[gnu::weak]] result lower_ptx(llvm::Module&, const options&) { return {}; }
[[gnu::weak]] result lower_spirv(llvm::Module&, const options&) { return {}; }
} // namespace falx::lowering
