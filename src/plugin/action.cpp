// Joins Clang's front end, both in the parse that the user asked for and in the further ones that targets may need.

#include "plugin/device_instance.hpp"
#include "plugin/dialect.hpp"
#include "plugin/front_end.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/Support/SaveAndRestore.h>

namespace falx::plugin {
namespace {

/// Parses the file for one target, and generates its IR.
class target_action : public clang::EmitLLVMOnlyAction {
public:
  target_action(const targets::variant& variant, source_facts& facts, llvm::LLVMContext& context)
      : EmitLLVMOnlyAction(&context), m_variant(variant), m_facts(facts) {}

private:
  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    enable_builtins(compiler, m_variant);
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    const targets::dialect& dialect = m_variant.target->dialect;
    preprocessor.setTokenWatcher(
        [attributes = make_attribute_rewriter(preprocessor),
         constraints = make_constraint_rewriter(preprocessor, dialect)](const clang::Token& token) {
          constraints(token);
          attributes(token);
        });
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(make_builtin_declarer(dialect));
    consumers.push_back(make_fact_finder(compiler, &m_variant, m_facts));
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  const targets::variant& m_variant;
  source_facts& m_facts;
};

/// Clang makes a `falx_action` for every parse. This tells it that a `target_action` has done its work already.
bool parsing_for_target = false;

device_parse parse_for(clang::CompilerInstance& host, const warning_filter& warnings, const targets::variant& variant,
                       llvm::LLVMContext& context) {
  const llvm::SaveAndRestore marked(parsing_for_target, true);
  device_parse result;
  target_action action(variant, result.facts, context);
  if (run_for_target(host, warnings, variant, action)) result.module = action.takeModule();
  return result;
}

/// Under -fsyntax-only no pass runs, so this parses the targets' branches for their diagnostics.
struct branch_checker : clang::ASTConsumer {
  void HandleTranslationUnit(clang::ASTContext& /*context*/) override {
    const compilation& file = *current_compilation;
    const auto parse = [&](const targets::variant& variant) {
      llvm::LLVMContext context;
      const device_parse parsed = file.parse_for(variant, context);
      return parsed.module != nullptr ? std::optional(parsed.facts.conditions) : std::nullopt;
    };
    targets::plan_parses(file.facts.conditions, targets::variants_of(lowering::parse_options(file.settings).targets),
                         parse);
  }
};

/// The options that Clang's own flags settle.
std::vector<std::string> settings_of(const clang::CompilerInstance& compiler) {
  const clang::CodeGenOptions& generation = compiler.getCodeGenOpts();
  const clang::LangOptions& language = compiler.getLangOpts();
  const auto word = [](const char* name, unsigned value) { return name + ("=" + std::to_string(value)); };
  return {word("optimisation", generation.OptimizationLevel),
          word("debug_info", generation.getDebugInfo() > llvm::codegenoptions::LocTrackingOnly),
          word("fast_math", language.FastMath || language.UnsafeFPMath),
          word("contract", language.getDefaultFPContractMode() != clang::LangOptions::FPM_Off)};
}

class falx_action : public clang::PluginASTAction {
  bool ParseArgs(const clang::CompilerInstance& /*compiler*/, const std::vector<std::string>& arguments) override {
    m_arguments = arguments;
    return !parsing_for_target;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    compiler.getPreprocessor().setTokenWatcher(make_attribute_rewriter(compiler.getPreprocessor()));
    const auto parse = [&compiler, warnings = warning_filter(compiler)](const targets::variant& variant,
                                                                        llvm::LLVMContext& context) {
      return parse_for(compiler, warnings, variant, context);
    };
    current_compilation = std::make_unique<compilation>(
        compilation{.settings = settings_of(compiler),
                    .parse_for = parse,
                    .depend_on_toolchain = [&] { depend_on_toolchain(compiler); },
                    .report = [&](const lowering::diagnostic& message) { report(compiler, message); }});
    llvm::append_range(current_compilation->settings, m_arguments);

    // Errors in kernels are found in the IR, and need lines. This level puts no debug information in the object.
    clang::CodeGenOptions& generation = compiler.getCodeGenOpts();
    if (generation.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
      generation.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(make_fact_finder(compiler, nullptr, current_compilation->facts));
    if (compiler.getFrontendOpts().ProgramAction != clang::frontend::ParseSyntaxOnly)
      return std::move(consumers.front());
    consumers.push_back(std::make_unique<branch_checker>());
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  std::vector<std::string> m_arguments;
};

const clang::FrontendPluginRegistry::Add<falx_action> registration(plugin_name, "SYCL kernels");

} // namespace
} // namespace falx::plugin
