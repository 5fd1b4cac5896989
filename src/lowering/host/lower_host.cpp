#include "lowering/builtins.hpp"
#include "lowering/host/entry.hpp"
#include "lowering/host/exchanges.hpp"
#include "lowering/host/local_memory.hpp"
#include "lowering/host/scopes.hpp"
#include "lowering/host/x86.hpp"
#include "lowering/pipeline.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering {
namespace host {
namespace {

void lower_pure_builtins(Function& function) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    const auto which = builtin_called(*call);
    if (!which || class_of(*which) != builtin_class::pure) continue;
    builder b(call);
    if (which == builtin::is_cpu) {
      replace(*call, b.getTrue());
      continue;
    }
    b.setFastMathFlags(call->getFastMathFlags());
    Value* root = b.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, call->getArgOperand(0));
    replace(*call, b.CreateFDiv(llvm::ConstantFP::get(call->getType(), 1), root));
  }
}

} // namespace
} // namespace host

result lower_host(llvm::Module& module, const options& settings) {
  using namespace host;
  const auto machine = make_machine(module.getTargetTriple().str(), "x86-64", "", settings.optimisation);
  pass_runner passes(machine.get(), {.unroll_loops = false});
  const std::vector<kernel> kernels = kernels_of(module);
  if (!settings.debug_info) llvm::StripDebugInfo(module);
  for (Function& function : module) lower_pure_builtins(function);
  confine_local_memory(module, llvm::map_to_vector(kernels, [](const kernel& each) { return each.function; }));
  result lowered;
  for (const kernel& source : kernels) {
    lowered_kernel& made = lowered.kernels.emplace_back(lowered_kernel{.slot = source.description.slot});
    const std::uint32_t required = source.description.required_sub_group_size;
    if (required != 0 && !llvm::is_contained(image::host_sub_group_sizes, required)) {
      made.omission = "it requires sub-groups of " + std::to_string(required) + ", and the CPU has 8, 16 and 32";
      made.expected = true;
      source.function->eraseFromParent();
      continue;
    }
    const kernel_body body = make_body(source);
    if (settings.optimisation == 0) {
      body.function->addFnAttr(llvm::Attribute::NoInline);
      body.function->addFnAttr(llvm::Attribute::OptimizeNone);
    } else {
      body.function->addFnAttr(llvm::Attribute::AlwaysInline);
    }
    lower_exchanges(*body.function);
    lower_scopes(*body.function);
    const gang_code code{.body = body.function,
                         .sub_group_size = body.sub_group_size,
                         .merges_groups = source.description.kind == image::kernel_kind::range,
                         .barriers = make_resumable(*body.function)};
    Function* entry = make_entry(source.description, code);
    entry->setName("falx::" + source.description.name + " [x86-64]");
    made.codes.push_back({.level = static_cast<std::uint32_t>(image::host_level::baseline),
                          .symbol = entry->getName().str(),
                          .sub_group_size = body.sub_group_size,
                          .static_local_bytes = body.static_local_bytes,
                          .item_bytes = code.barriers.frame_bytes});
  }
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    lower_scopes(function);
    compile_for(function, processor_of(image::host_level::baseline));
  }
  verify(module, "host");
  passes.run(module,
             settings.optimisation == 0
                 ? "globaldce"
                 : "always-inline,globaldce,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,"
                   "loop-mssa(licm),simplifycfg)");
  dump(module, settings, "host");
  return lowered;
}

} // namespace falx::lowering
