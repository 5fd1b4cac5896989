#include "plugin/device_instance.hpp"

#include "lowering/options.hpp"
#include "plugin/front_end.hpp"
#include "support/llvm_versions.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

FALX_REACH_DEPENDENCY_COLLECTORS

namespace falx::plugin {
namespace {

class dependency_forwarder : public clang::DependencyCollector {
public:
  explicit dependency_forwarder(clang::CompilerInstance& host) : m_host(host) {}

  void attachToPreprocessor(clang::Preprocessor& preprocessor) override {
    preprocessor.SetSuppressIncludeNotFoundError(m_host.getDependencyOutputOpts().AddMissingHeaderDeps);
    DependencyCollector::attachToPreprocessor(preprocessor);
  }

  void maybeAddDependency(llvm::StringRef file, bool from_module, bool system, bool module, bool missing) override {
    for (const auto& collector : llvm_versions::dependency_collectors(m_host))
      collector->maybeAddDependency(file, from_module, system, module, missing);
  }

private:
  clang::CompilerInstance& m_host;
};

/// Standard input and pipes can be read only once, so the text that the host has read stands in for them.
clang::FrontendInputFile input_of(clang::CompilerInstance& host) {
  const clang::FrontendInputFile& input = host.getFrontendOpts().Inputs.front();
  if (input.getFile() != "-" && llvm::sys::fs::is_regular_file(input.getFile())) return input;
  const clang::SourceManager& sources = host.getSourceManager();
  const clang::FileID main = sources.getMainFileID();
  return {llvm::MemoryBufferRef(sources.getBufferData(main), sources.getFileEntryRefForID(main)->getName()),
          input.getKind()};
}

void define_macros(const targets::variant& variant, clang::PreprocessorOptions& preprocessing) {
  for (const auto& [name, value] : variant.macros()) {
    // The user's command line may define it too, with another value.
    preprocessing.addMacroUndef(name);
    preprocessing.addMacroDef(name + "=" + value);
  }
  if (const std::string header(variant.target->dialect.header); !header.empty())
    preprocessing.addMacroDef("__FALX_TARGET_HEADER__=\"" + header + "\"");
}

std::shared_ptr<clang::CompilerInvocation> invocation_for(clang::CompilerInstance& host,
                                                          const targets::variant* variant) {
  auto invocation = std::make_shared<clang::CompilerInvocation>(host.getInvocation());
  invocation->getFrontendOpts().Inputs = {input_of(host)};
  clang::PreprocessorOptions& preprocessing = invocation->getPreprocessorOpts();
  if (variant != nullptr) define_macros(*variant, preprocessing);
  // A precompiled header holds the host's branches, so its source takes its place. Under -E, Clang does that itself.
  if (!preprocessing.ImplicitPCHInclude.empty() && host.getASTReader() != nullptr) {
    preprocessing.Includes.insert(preprocessing.Includes.begin(), host.getASTReader()->getOriginalSourceFile().str());
    preprocessing.ImplicitPCHInclude.clear();
  }
  invocation->getCodeGenOpts().DisableLLVMPasses = true;
  invocation->getCodeGenOpts().ClearASTBeforeBackend = false;
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts().DiagnosticSerializationFile.clear();
  invocation->getFrontendOpts().DisableFree = false;
  return invocation;
}

} // namespace

bool run_for_target(clang::CompilerInstance& host, const warning_filter& warnings, const targets::variant* variant,
                    clang::FrontendAction& action) {
  clang::CompilerInstance device(invocation_for(host, variant));
  llvm_versions::share_file_system(device, host);
  warnings.attach(device);
  device.addDependencyCollector(std::make_shared<dependency_forwarder>(host));
  if (device.ExecuteAction(action)) return true;
  if (variant == nullptr) return false;

  std::vector<std::string> macros;
  for (const auto& [name, value] : variant->macros()) macros.push_back(value == "1" ? name : name + "=" + value);
  report(host, {.text = "the file does not compile for " + variant->description() + ", which defines " +
                        llvm::join(macros, ", ")});
  return false;
}

std::vector<std::string> toolchain_files(const clang::CompilerInstance& host) {
  namespace fs = llvm::sys::fs;
  const auto& arguments = host.getFrontendOpts().PluginArgs;
  const auto own = arguments.find(plugin_name);
  if (own == arguments.end()) return {};
  std::vector<std::string> files;
  std::error_code error;
  for (fs::directory_iterator entry(lowering::parse_options(own->second).resource_directory, error), end;
       entry != end && !error; entry.increment(error))
    if (fs::is_regular_file(entry->path())) files.push_back(entry->path());
  llvm::sort(files);
  return files;
}

void depend_on_toolchain(clang::CompilerInstance& host) {
  for (const auto& collector : llvm_versions::dependency_collectors(host))
    for (const std::string& file : toolchain_files(host))
      collector->maybeAddDependency(file, false, /*IsSystem=*/true, false, false);
}

} // namespace falx::plugin
