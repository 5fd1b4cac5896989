#include "lowering/host/x86.hpp"

#include "support/check.hpp"

namespace falx::lowering::host {
namespace {

constexpr processor processors[] = {
    {image::host_level::baseline, "x86-64", "x86-64", "", 0, false},
    {image::host_level::avx2, "AVX2", "x86-64-v3", "+fast-gather,+fast-variable-crosslane-shuffle", 256, false},
    {image::host_level::avx512, "AVX-512", "x86-64-v4", "+fast-gather,+fast-variable-crosslane-shuffle", 512, true},
};

} // namespace

const processor& processor_of(image::host_level level) {
  for (const processor& candidate : processors)
    if (candidate.level == level) return candidate;
  FALX_UNREACHABLE();
}

void compile_for(Function& function, const processor& target) {
  function.addFnAttr("target-cpu", target.llvm_name);
  function.addFnAttr("target-features", target.llvm_features);
  function.addFnAttr("tune-cpu", "generic");
  if (target.register_bits == 0) return;
  function.addFnAttr("prefer-vector-width", std::to_string(target.register_bits));
  function.addFnAttr("min-legal-vector-width", std::to_string(target.register_bits));
}

} // namespace falx::lowering::host
