// Clang checks an `asm` statement against its main target, which is the host. So the target's constraints pass through
// the front end in disguise: the nth letter of `asm_constraints` becomes n copies of 'r', which every host accepts as
// "any register" and copies to the IR unchanged.

#include "lowering/marks.hpp"
#include "plugin/dialect.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::plugin {
namespace {

namespace tok = clang::tok;

/// What may stand before a constraint's letter.
constexpr llvm::StringLiteral modifiers = "=+&%";

class constraint_rewriter {
public:
  constraint_rewriter(clang::Preprocessor& preprocessor, llvm::StringRef letters)
      : m_preprocessor(preprocessor), m_letters(letters) {}

  void operator()(const clang::Token& token) {
    if (token.is(tok::kw_asm)) {
      m_statements.emplace_back();
      return;
    }
    if (m_statements.empty()) return;
    statement& open = m_statements.back();
    if (token.is(tok::l_paren)) {
      ++open.depth;
    } else if (token.is(tok::r_paren)) {
      if (--open.depth <= 0) m_statements.pop_back();
    } else if (open.depth == 1) {
      open.colons += token.is(tok::colon) ? 1 : token.is(tok::coloncolon) ? 2 : 0;
      // The outputs follow the first colon, and the inputs the second.
      if (token.is(tok::string_literal) && (open.colons == 1 || open.colons == 2)) disguise(token);
    }
  }

private:
  struct statement {
    int depth = 0; ///< Of parentheses.
    int colons = 0;
  };

  /// Clang lets a watcher see a token but not replace it, so this changes the parser's own copy.
  void disguise(const clang::Token& token) {
    const std::string spelling = m_preprocessor.getSpelling(token);
    const llvm::StringRef text = llvm::StringRef(spelling).drop_front().drop_back().trim();
    const llvm::StringRef letter = text.ltrim(modifiers);
    if (letter.size() != 1 || !m_letters.contains(letter)) return;
    // While the parser looks ahead, it keeps a second copy to read again.
    const bool is_cached = m_preprocessor.IsPreviousCachedToken(token);
    auto& changed = const_cast<clang::Token&>(token);
    m_preprocessor.CreateString('"' + text.drop_back().str() + std::string(m_letters.find(letter) + 1, 'r') + '"',
                                changed, token.getLocation(), token.getLocation());
    if (is_cached) m_preprocessor.ReplacePreviousCachedToken(changed);
  }

  clang::Preprocessor& m_preprocessor;
  llvm::StringRef m_letters;
  std::vector<statement> m_statements; ///< An operand may hold a lambda with another statement.
};

/// Takes off the disguise, and drops the registers that the host adds to every statement's clobbers.
std::string restore_constraints(llvm::StringRef constraints, llvm::StringRef letters) {
  std::vector<std::string> restored;
  for (const llvm::StringRef each : llvm::split(constraints, ',')) {
    if (each.empty() || (each.starts_with("~") && each != "~{memory}")) continue;
    const llvm::StringRef code = each.ltrim(modifiers);
    const bool disguised = !code.empty() && code.size() <= letters.size() && code.ltrim('r').empty();
    restored.push_back(disguised ? each.drop_back(code.size()).str() + letters[code.size() - 1] : each.str());
  }
  return llvm::join(restored, ",");
}

/// On x86, braces and bars choose between assembler syntaxes, and Clang escapes them. On a GPU they are plain text,
/// as they are on AArch64.
std::string restore_text(llvm::StringRef text) {
  std::string restored;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '$' || i + 1 == text.size()) {
      restored += text[i];
    } else if (const std::size_t escape = llvm::StringRef("(|)").find(text[++i]); escape != llvm::StringRef::npos) {
      restored += "{|}"[escape];
    } else {
      restored += {'$', text[i]};
    }
  }
  return restored;
}

void for_each_statement(auto& module, auto visit) {
  for (auto& function : module)
    for (auto& instruction : llvm::instructions(function))
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call != nullptr && call->isInlineAsm())
        visit(*call, *llvm::cast<llvm::InlineAsm>(call->getCalledOperand()));
}

} // namespace

token_watcher make_constraint_rewriter(clang::Preprocessor& preprocessor, const targets::dialect& dialect) {
  return constraint_rewriter(preprocessor, dialect.asm_constraints);
}

void restore_assembly(llvm::Module& module, const targets::dialect& dialect,
                      llvm::ArrayRef<const llvm::Module*> portable) {
  llvm::StringSet<> hosts;
  for (const llvm::Module* other : portable)
    for_each_statement(*other,
                       [&](const llvm::CallInst&, const llvm::InlineAsm& code) { hosts.insert(code.getAsmString()); });

  for_each_statement(module, [&](llvm::CallInst& call, const llvm::InlineAsm& code) {
    const std::string constraints = restore_constraints(code.getConstraintString(), dialect.asm_constraints);
    // A statement with no text only constrains the optimiser, and means the same on every target.
    const bool is_hosts = !code.getAsmString().empty() && hosts.contains(code.getAsmString());
    const bool names_host_register = llvm::count(constraints, '{') > llvm::count(constraints, '~');
    if (is_hosts || names_host_register) return;
    call.setCalledOperand(llvm::InlineAsm::get(code.getFunctionType(), restore_text(code.getAsmString()), constraints,
                                               code.hasSideEffects()));
    call.addFnAttr(llvm::Attribute::get(call.getContext(), lowering::marks::target_assembly));
    // It may hold a barrier or a shuffle.
    call.setConvergent();
  });
}

} // namespace falx::plugin
