#include "plugin/warnings.hpp"

#include "support/llvm_versions.hpp"

#include <clang/Frontend/ChainedDiagnosticConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringSet.h>

namespace falx::plugin {

struct warning_history {
  clang::CompilerInstance& host;
  llvm::StringSet<> printed;
  /// The user's files that the host's parse read, each with the ranges of bytes that its conditionals skipped.
  llvm::StringMap<std::vector<std::pair<unsigned, unsigned>>> skipped;
};

namespace {

using level = clang::DiagnosticsEngine::Level;

class reading_recorder : public clang::PPCallbacks {
public:
  explicit reading_recorder(std::shared_ptr<warning_history> history)
      : m_history(std::move(history)), m_sources(m_history->host.getSourceManager()) {}

private:
  void FileChanged(clang::SourceLocation place, FileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                   clang::FileID /*previous*/) override {
    if (reason == EnterFile && !isSystem(kind)) m_history->skipped.try_emplace(m_sources.getBufferName(place));
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation /*end*/) override {
    if (const auto file = m_history->skipped.find(m_sources.getBufferName(range.getBegin()));
        file != m_history->skipped.end())
      file->second.emplace_back(m_sources.getFileOffset(range.getBegin()), m_sources.getFileOffset(range.getEnd()));
  }

  std::shared_ptr<warning_history> m_history;
  const clang::SourceManager& m_sources;
};

/// The same for one diagnostic in any parse.
std::string key_of(const clang::Diagnostic& message) {
  llvm::SmallString<256> key;
  message.FormatDiagnostic(key);
  if (message.getLocation().isValid()) {
    const clang::SourceManager& sources = message.getSourceManager();
    // Columns differ between the parses' texts in preprocessed source.
    if (const clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(message.getLocation()));
        place.isValid())
      llvm::raw_svector_ostream(key) << '\n' << place.getFilename() << ':' << place.getLine();
  }
  return std::string(key);
}

/// Passes on to a compiler's own printer, and takes over its counts, from which Clang gets its exit status.
class printer_wrapper : public clang::ChainedDiagnosticConsumer {
public:
  printer_wrapper(clang::DiagnosticsEngine& engine, std::shared_ptr<warning_history> history)
      : ChainedDiagnosticConsumer(engine.takeClient(), std::make_unique<clang::IgnoringDiagConsumer>()),
        m_history(std::move(history)) {
    NumWarnings = engine.getClient()->getNumWarnings();
    NumErrors = engine.getClient()->getNumErrors();
  }

protected:
  std::shared_ptr<warning_history> m_history;
};

struct host_printer : printer_wrapper {
  using printer_wrapper::printer_wrapper;

  void HandleDiagnostic(level severity, const clang::Diagnostic& message) override {
    if (severity != level::Note) m_history->printed.insert(key_of(message));
    printer_wrapper::HandleDiagnostic(severity, message);
  }
};

class target_printer : public printer_wrapper {
public:
  using printer_wrapper::printer_wrapper;

  void HandleDiagnostic(level severity, const clang::Diagnostic& message) override {
    if (severity != level::Note) {
      const std::string key = key_of(message);
      m_dropping = severity < level::Error && (m_history->printed.contains(key) || is_used_by_host(message));
      if (!m_dropping) m_keys.push_back(key);
    }
    if (m_dropping) return;
    if (severity == level::Warning && is_error_for_host(message.getID())) severity = level::Error;
    printer_wrapper::HandleDiagnostic(severity, message);
  }

  /// One parse may give the same warning for several instances of a template, as the host's does.
  ~target_printer() override { m_history->printed.insert_range(m_keys); }

private:
  /// Whether it calls something unused that the host's parse also read, and so found a use for.
  bool is_used_by_host(const clang::Diagnostic& message) const {
    const llvm::StringRef flag = message.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(message.getID());
    const bool is_of_declaration = (flag.starts_with("unused-") || flag.starts_with("unneeded-")) &&
                                   !llvm::is_contained({"unused-result", "unused-value", "unused-comparison"}, flag);
    if (!is_of_declaration || message.getLocation().isInvalid()) return false;
    const clang::SourceManager& sources = message.getSourceManager();
    const clang::SourceLocation place = sources.getExpansionLoc(message.getLocation());
    const auto file = m_history->skipped.find(sources.getBufferName(place));
    const unsigned offset = sources.getFileOffset(place);
    return file != m_history->skipped.end() && llvm::none_of(file->second, [&](const auto& range) {
             return range.first <= offset && offset < range.second;
           });
  }

  bool is_error_for_host(unsigned id) const {
    return id < clang::diag::DIAG_UPPER_LIMIT &&
           m_history->host.getDiagnostics().getDiagnosticLevel(id, {}) >= level::Error;
  }

  bool m_dropping = false; ///< Notes go the way of the diagnostic before them.
  std::vector<std::string> m_keys;
};

} // namespace

warning_filter::warning_filter(clang::CompilerInstance& host) : m_history(std::make_shared<warning_history>(host)) {
  host.getPreprocessor().addPPCallbacks(std::make_unique<reading_recorder>(m_history));
  host.getDiagnostics().setClient(new host_printer(host.getDiagnostics(), m_history));
}

void warning_filter::attach(clang::CompilerInstance& other) const {
  // A warning that is dropped must not stop the parse, so -Werror is applied by the printer and not by Clang.
  std::vector<std::string>& flags = other.getDiagnosticOpts().Warnings;
  std::erase(flags, "error");
  for (std::string& flag : flags)
    if (flag.starts_with("error=")) flag.erase(0, flag.find('=') + 1);
  // The host has reported any unknown flag.
  flags.emplace_back("no-unknown-warning-option");
  llvm_versions::create_diagnostics(other);
  other.getDiagnostics().setClient(new target_printer(other.getDiagnostics(), m_history));
  // This drops the line that counts the warnings.
  other.setVerboseOutputStream(llvm::nulls());
}

} // namespace falx::plugin
