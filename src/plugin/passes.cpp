// Two passes in the host's pipeline. The first, before any optimisation, copies the device code out and starts
// compiling it on another thread. The second, after the host's optimisation and before its sanitizers, adds the result.
// A third then mends the rounding of halves in both.

#include "lowering/transforms/half_fma.hpp"
#include "lowering/unit/linking.hpp"
#include "lowering/unit/registration.hpp"
#include "lowering/unit/threads.hpp"
#include "plugin/device_code.hpp"
#include "support/llvm_versions.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include FALX_PASS_PLUGIN_HEADER

namespace falx::plugin {
namespace {

constexpr const char* addresses_name = "falx.addresses";

struct device_work {
  extracted_file extracted;
  std::future<lowering::compiled_unit> unit;
};

/// Lets LLVM remove the host's copy of each kernel, and all that only kernels call. Only devices run them.
void remove_entries(const device_code& code) {
  llvm::DenseSet<llvm::Constant*> entries;
  for (const found_kernel& each : code.kernels) entries.insert(each.kernel.function);
  llvm::removeFromUsedLists(*code.module, [&](llvm::Constant* used) { return entries.contains(used); });
  for (const found_kernel& each : code.kernels) each.kernel.function->removeDeadConstantUsers();
}

void add_addresses(llvm::Module& host, llvm::ArrayRef<llvm::Constant*> addresses) {
  auto* type = llvm::ArrayType::get(llvm::PointerType::getUnqual(host.getContext()), addresses.size());
  llvm::appendToCompilerUsed(host,
                             {new llvm::GlobalVariable(host, type, true, llvm::GlobalValue::InternalLinkage,
                                                       llvm::ConstantArray::get(type, addresses), addresses_name)});
}

void warn_of_references(const device_code& code, compilation& file) {
  for (const found_kernel& each : code.kernels) {
    if (each.source->referenced.empty()) continue;
    file.report(
        warning_at(each, "captures '" + each.source->referenced +
                             "' by reference, but most devices cannot reach the host's variables; capture it by copy"));
  }
}

/// Gives the host's module the contents of another parse. Clang goes on to compile this very module object.
void replace_contents(llvm::Module& host, std::unique_ptr<llvm::Module> other) {
  host.dropAllReferences();
  std::vector<llvm::GlobalValue*> values;
  for (llvm::GlobalValue& value : host.global_values()) values.push_back(&value);
  for (llvm::GlobalValue* value : values) {
    value->replaceAllUsesWith(llvm::PoisonValue::get(value->getType()));
    value->eraseFromParent();
  }
  while (!host.named_metadata_empty()) host.named_metadata_begin()->eraseFromParent();
  host.getComdatSymbolTable().clear();
  host.setModuleInlineAsm("");
  if (llvm::Linker::linkModules(host, std::move(other)))
    llvm::reportFatalInternalError("falx: cannot replace the host's code");
}

void start(llvm::Module& host, compilation& file, device_work& work) {
  device_code host_code = find_device_code(host, file.facts);
  work.extracted = extract_file(host_code, file);
  if (!work.extracted.missing_captures.empty())
    if (device_parse again = file.parse_with_captures(work.extracted.missing_captures, host.getContext());
        again.module) {
      replace_contents(host, std::move(again.module));
      file.facts = std::move(again.facts);
      host_code = find_device_code(host, file.facts);
      work.extracted = extract_file(host_code, file);
    }
  warn_of_references(host_code, file);
  llvm::for_each(work.extracted.diagnostics, file.report);
  if (work.extracted.modules.empty()) return;

  file.depend_on_toolchain();
  add_addresses(host, llvm::to_vector(llvm::make_first_range(work.extracted.addresses)));
  remove_entries(host_code);
  if (work.extracted.limits_contraction) file.settings.emplace_back("contract=0");
  work.unit = lowering::on_new_thread([&work, settings = lowering::parse_options(file.settings)] {
    return lowering::compile_unit(work.extracted.modules, settings);
  });
}

void finish(llvm::Module& host, compilation& file, device_work& work) {
  if (!work.unit.valid()) return;
  const lowering::compiled_unit unit = work.unit.get();
  for (const lowering::diagnostic& message : unit.diagnostics) file.report(message);
  if (unit.diagnostics.has_error()) return;

  llvm::GlobalVariable& addresses = *host.getNamedGlobal(addresses_name);
  if (!unit.kernels.empty()) lowering::add_unit(host, unit, addresses);
  if (!unit.imports.empty() || !work.extracted.exports.empty())
    lowering::keep_for_linking(host, work.extracted.modules, file.settings, work.extracted.exports, unit, addresses);
}

struct falx_pass : llvm::PassInfoMixin<falx_pass> {
  void (*step)(llvm::Module&, compilation&, device_work&);
  std::shared_ptr<device_work> work;

  llvm::PreservedAnalyses run(llvm::Module& host, llvm::ModuleAnalysisManager& /*analyses*/) const {
    step(host, *current_compilation, *work);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void add_passes(llvm::PassBuilder& builder) {
  if (current_compilation == nullptr) return;
  const auto work = std::make_shared<device_work>();
  builder.registerPipelineStartEPCallback([=](llvm::ModulePassManager& passes, auto...) {
    passes.addPass(falx_pass{{}, start, work});
    passes.addPass(llvm::GlobalDCEPass());
  });
  builder.registerOptimizerLastEPCallback([=](llvm::ModulePassManager& passes, auto...) {
    passes.addPass(falx_pass{{}, finish, work});
    passes.addPass(
        falx_pass{{}, [](llvm::Module& host, compilation&, device_work&) { lowering::widen_half_fma(host); }, work});
  });
}

} // namespace
} // namespace falx::plugin

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx", "1", falx::plugin::add_passes};
}
