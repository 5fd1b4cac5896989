#pragma once

// A file that is parsed several times would print most of its warnings several times. This prints each once.

#include <memory>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace falx::plugin {

struct warning_history;

class warning_filter {
public:
  /// Starts to record what the host's parse reads and prints. The host must have a preprocessor, and outlive this.
  explicit warning_filter(clang::CompilerInstance& host);

  /// Creates the diagnostics of another parse, which then prints only what is new.
  void attach(clang::CompilerInstance& other) const;

private:
  std::shared_ptr<warning_history> m_history;
};

} // namespace falx::plugin
