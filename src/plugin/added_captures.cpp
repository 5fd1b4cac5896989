// A lambda with `[=]` captures only what its own parse uses, but the host fills in the captures for every target. So
// where a target's branch uses a variable that the host's does not, the host is parsed again with a mention of that
// variable.

#include "plugin/front_end.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace falx::plugin {
namespace {

namespace tok = clang::tok;

/// Appends `(void)name;`.
void mention(clang::IdentifierInfo& name, clang::SourceLocation location, clang::Preprocessor& preprocessor,
             std::vector<clang::Token>& tokens) {
  const auto add = [&](tok::TokenKind kind, clang::IdentifierInfo* word = nullptr) {
    clang::Token& token = tokens.emplace_back();
    token.startToken();
    token.setKind(kind);
    token.setLocation(location);
    token.setIdentifierInfo(word);
  };
  add(tok::l_paren);
  add(tok::kw_void, preprocessor.getIdentifierInfo("void"));
  add(tok::r_paren);
  add(name.getTokenID(), &name);
  add(tok::semi);
}

} // namespace

std::string brace_key(clang::SourceLocation brace, const clang::SourceManager& sources) {
  const clang::PresumedLoc use = sources.getPresumedLoc(brace);
  const clang::PresumedLoc spelling = sources.getPresumedLoc(sources.getSpellingLoc(brace));
  if (use.isInvalid() || spelling.isInvalid()) return {};
  return llvm::formatv("{0}:{1}:{2}:{3}", llvm::sys::path::filename(use.getFilename()), use.getLine(),
                       spelling.getLine(), spelling.getColumn());
}

token_watcher make_capture_adder(clang::Preprocessor& preprocessor, const capture_set& captures) {
  return [&preprocessor, &captures](const clang::Token& token) {
    if (token.isNot(tok::l_brace)) return;
    const std::string key = brace_key(token.getLocation(), preprocessor.getSourceManager());
    std::vector<clang::Token> tokens;
    for (const auto& [lambda, variable] : captures)
      if (lambda == key) mention(*preprocessor.getIdentifierInfo(variable), token.getLocation(), preprocessor, tokens);
    if (tokens.empty()) return;
    auto stream = std::make_unique<clang::Token[]>(tokens.size());
    llvm::copy(tokens, stream.get());
    preprocessor.EnterTokenStream(std::move(stream), tokens.size(), true, false);
  };
}

} // namespace falx::plugin
