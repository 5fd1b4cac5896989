#include "lowering/pipeline.hpp"

#include "lowering/slow_passes.hpp"
#include "lowering/wrapping_indices.hpp"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

namespace falx::lowering {
namespace {

void register_targets() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
  });
}

llvm::PipelineTuningOptions tuning_options(const pipeline_tuning& tuning) {
  llvm::PipelineTuningOptions result;
  result.LoopUnrolling = tuning.unroll_loops;
  result.LoopInterleaving = result.LoopVectorization = tuning.vectorise_loops;
  result.SLPVectorization = tuning.vectorise_straight_lines;
  // Unrolled loops exceed LICM's default limits, and their private arrays would then stay in memory.
  result.LicmMssaOptCap = result.LicmMssaNoAccForPromotionCap = 2000;
  result.InlinerThreshold = tuning.inline_threshold;
  return result;
}

/// Drops LLVM's warnings. It warns of each loop that it did not unroll on request, and most of those requests are ours.
struct errors_only : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override { return info.getSeverity() != llvm::DS_Error; }
};

struct error_collector : llvm::DiagnosticHandler {
  std::string& errors;
  explicit error_collector(std::string& text) : errors(text) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    if (info.getSeverity() != llvm::DS_Error) return true;
    llvm::raw_string_ostream out(errors);
    llvm::DiagnosticPrinterRawOStream printer(out);
    info.print(printer);
    return true;
  }
};

} // namespace

std::unique_ptr<llvm::TargetMachine> make_machine(std::string_view triple, std::string_view processor,
                                                  std::string_view features, unsigned optimisation) {
  register_targets();
  const llvm::Triple parsed{llvm::StringRef(triple)};
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(parsed, error);
  if (target == nullptr) llvm::reportFatalUsageError("falx: this LLVM has no back end for " + llvm::Twine(triple));
  llvm::TargetOptions settings;
  settings.UseInitArray = true;
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(parsed, processor, features, settings, llvm::Reloc::PIC_, std::nullopt,
                                  *llvm::CodeGenOpt::getLevel(static_cast<int>(optimisation))));
}

struct pass_runner::state {
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::TimeProfilingPassesHandler time_trace;
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;

  state(llvm::TargetMachine* machine, const pipeline_tuning& tuning)
      : builder(machine, tuning_options(tuning), std::nullopt, &callbacks) {
    time_trace.registerCallbacks(callbacks);
    skip_slow_passes(callbacks);
    builder.registerPipelineParsingCallback([](llvm::StringRef name, llvm::FunctionPassManager& passes,
                                               llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
      if (name != "falx-wrapping-indices") return false;
      passes.addPass(wrapping_indices_pass());
      return true;
    });
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  template <typename Unit> void run(Unit& unit, std::string_view pipeline, llvm::AnalysisManager<Unit>& analyses) {
    llvm::PassManager<Unit> passes;
    if (auto error = builder.parsePassPipeline(passes, pipeline)) llvm::reportFatalInternalError(std::move(error));
    llvm::LLVMContext& context = unit.getContext();
    auto previous_handler = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::make_unique<errors_only>());
    passes.run(unit, analyses);
    context.setDiagnosticHandler(std::move(previous_handler));
    loops.clear();
    functions.clear();
    components.clear();
    modules.clear();
  }
};

pass_runner::pass_runner(llvm::TargetMachine* machine, const pipeline_tuning& tuning)
    : m_state(std::make_unique<state>(machine, tuning)) {}

pass_runner::~pass_runner() = default;

void pass_runner::run(llvm::Module& module, std::string_view pipeline) {
  m_state->run(module, pipeline, m_state->modules);
}

void pass_runner::run(llvm::Function& function, std::string_view pipeline) {
  m_state->run(function, pipeline, m_state->functions);
}

llvm::Expected<std::string> emit(llvm::Module& module, llvm::TargetMachine& machine, output_kind kind) {
  llvm::LLVMContext& context = module.getContext();
  std::string errors;
  auto previous_handler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<error_collector>(errors));

  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  const slow_pass_gate gate(module);
  llvm::legacy::PassManager passes;
  const auto type =
      kind == output_kind::object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile;
  if (machine.addPassesToEmitFile(passes, out, nullptr, type))
    errors = "LLVM cannot write this kind of file for " + machine.getTargetTriple().str();
  else
    passes.run(module);

  context.setDiagnosticHandler(std::move(previous_handler));
  if (!errors.empty()) return llvm::createStringError(errors);
  return std::string(bytes);
}

void verify(const llvm::Module& module, std::string_view step) {
  if (llvm::verifyModule(module, &llvm::errs()))
    llvm::reportFatalInternalError("falx: the module is broken after the step " + llvm::Twine(step));
}

} // namespace falx::lowering
