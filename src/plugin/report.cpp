#include "plugin/front_end.hpp"

#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>

namespace falx::plugin {
namespace {

using severity = lowering::diagnostic::severity;

/// What -Rpass= and -Rpass-missed= match.
constexpr const char* remark_name = "falx-vectorize";

clang::SourceLocation locate(clang::CompilerInstance& compiler, const lowering::diagnostic& message) {
  if (message.line == 0) return {};
  const auto file = compiler.getFileManager().getOptionalFileRef(message.file);
  if (!file) return {};
  return compiler.getSourceManager().translateFileLineCol(*file, message.line, std::max(message.column, 1U));
}

} // namespace

void report(clang::CompilerInstance& compiler, const lowering::diagnostic& message) {
  using engine = clang::DiagnosticsEngine;
  const clang::CodeGenOptions& flags = compiler.getCodeGenOpts();
  if (message.level == severity::passed_remark && !flags.OptimizationRemark.patternMatches(remark_name)) return;
  if (message.level == severity::missed_remark && !flags.OptimizationRemarkMissed.patternMatches(remark_name)) return;

  engine& diagnostics = compiler.getDiagnostics();
  constexpr engine::Level levels[] = {engine::Error, engine::Warning, engine::Remark, engine::Remark, engine::Note};
  const clang::SourceLocation location = locate(compiler, message);
  const std::string place =
      location.isInvalid() && message.line != 0 ? message.file + ":" + std::to_string(message.line) + ": " : "";
  diagnostics.Report(location, diagnostics.getCustomDiagID(levels[static_cast<unsigned>(message.level)], "%0%1"))
      << place << message.text;
  for (const lowering::diagnostic& note : message.notes) report(compiler, note);
}

} // namespace falx::plugin
