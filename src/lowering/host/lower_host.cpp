#include "lowering/builtins.hpp"
#include "lowering/host/local_memory.hpp"
#include "lowering/host/scalar_maths.hpp"
#include "lowering/host/versions.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/steps.hpp"
#include "lowering/transforms/driver_collectives.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::lowering {
namespace host {
namespace {

void lower_pure_builtins(Function& function) {
  drop_driver_collectives(function);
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

lowered_kernel lower_kernel(const kernel& source, version_builder& versions, std::vector<diagnostic>& remarks) {
  const image::kernel& description = source.description;
  const std::uint32_t required = description.required_sub_group_size;
  if (required != 0 && !llvm::is_contained(image::host_sub_group_sizes, required)) {
    source.function->eraseFromParent();
    return {.slot = description.slot,
            .omission = "it requires sub-groups of " + std::to_string(required) + ", and the CPU has 8, 16 and 32",
            .expected = true};
  }
  diagnostic remark = diagnose(diagnostic::severity::passed_remark, source, "kernel '" + description.name + "' ");
  kernel_versions built = versions.build(source);
  if (!built.vectorised) remark.level = diagnostic::severity::missed_remark;
  remark.text += (built.vectorised ? "is vectorised for the CPU: " : "is not vectorised for the CPU: ") + built.remark;
  if (description.kind != image::kernel_kind::single_task) remarks.push_back(std::move(remark));
  return {.slot = description.slot, .codes = std::move(built.codes)};
}

} // namespace
} // namespace host

result lower_host(llvm::Module& module, const options& settings) {
  using namespace host;
  const std::string processor_name = processor_of(image::host_level::baseline).llvm_name;
  const auto machine = make_machine(module.getTargetTriple().str(), processor_name, "", settings.optimisation);
  const std::vector<kernel> kernels = kernels_of(module);
  if (!settings.debug_info) llvm::StripDebugInfo(module);
  for (Function& function : module) lower_pure_builtins(function);
  after_step(module, settings, "pure-builtins");
  run_step(module, settings, "confine-local-memory", confine_local_memory,
           llvm::map_to_vector(kernels, [](const kernel& each) { return each.function; }));

  version_builder versions(settings, *machine);
  result lowered;
  for (const kernel& source : kernels) lowered.kernels.push_back(lower_kernel(source, versions, lowered.diagnostics));
  pass_runner(nullptr).run(module, "globaldce");
  run_step(module, settings, "scalar-maths", lower_scalar_maths, settings);
  dump(module, settings, "host");
  verify(module, "host");
  return lowered;
}

} // namespace falx::lowering
