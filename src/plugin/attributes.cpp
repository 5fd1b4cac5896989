// Stock Clang drops [[sycl::reqd_work_group_size]] and its like, and gives a plugin no way to handle an attribute that
// follows a parameter list. So we watch the tokens on their way to the parser, after macro expansion, and add a GNU
// `annotate` attribute with the same arguments. Clang evaluates those, in templates too, and puts them in the IR.
//
// The annotation goes right after the attribute. A lambda allows none there, so it gets an annotated variable at the
// start of its body instead.

#include "plugin/front_end.hpp"

#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Lex/Preprocessor.h>

namespace falx::plugin {
namespace {

namespace tok = clang::tok;
using clang::Token;

bool is_kernel_attribute(const Token& token) {
  return token.is(tok::identifier) && llvm::is_contained({"reqd_work_group_size", "reqd_sub_group_size", "device_has"},
                                                         token.getIdentifierInfo()->getName());
}

/// Registers the attributes, and those that are only hints, so that Clang does not warn that it ignores them.
struct known_attributes : clang::ParsedAttrInfo {
  known_attributes() : ParsedAttrInfo(clang::AttributeCommonInfo::IgnoredAttribute) {
    constexpr auto standard = clang::AttributeCommonInfo::AS_CXX11;
    static constexpr Spelling names[] = {{standard, "sycl::reqd_work_group_size"},
                                         {standard, "sycl::reqd_sub_group_size"},
                                         {standard, "sycl::device_has"},
                                         {standard, "sycl::work_group_size_hint"},
                                         {standard, "sycl::vec_type_hint"},
                                         {standard, "cl::reqd_work_group_size"},
                                         {standard, "intel::reqd_sub_group_size"},
                                         {standard, "intel::reqd_work_group_size"},
                                         {standard, "intel::max_work_group_size"},
                                         {standard, "intel::kernel_args_restrict"},
                                         {standard, "intel::min_work_groups_per_cu"},
                                         {standard, "intel::max_work_groups_per_mp"}};
    Spellings = names;
    OptArgs = 15;
    AcceptsExprPack = 1;
  }
};

const clang::ParsedAttrInfoRegistry::Add<known_attributes> registration("falx-attributes", "SYCL kernel attributes");

class attribute_rewriter {
public:
  explicit attribute_rewriter(clang::Preprocessor& preprocessor) : m_preprocessor(preprocessor) {}

  void operator()(const Token& token) {
    if (m_depth > 0) {
      read_specifier(token);
    } else if (token.is(tok::l_square) && m_previous == tok::l_square) {
      m_depth = 2;
    } else {
      if (!m_waiting.empty()) seek_body(token);
      if (token.isNot(tok::l_square)) m_before_specifiers = token.getKind();
    }
    m_previous = token.getKind();
  }

private:
  /// An attribute's tokens: its name, an opening parenthesis, its arguments and a closing parenthesis.
  using attribute = std::vector<Token>;

  static int nesting_change(const Token& token) {
    if (token.isOneOf(tok::l_square, tok::l_paren, tok::l_brace)) return 1;
    return token.isOneOf(tok::r_square, tok::r_paren, tok::r_brace) ? -1 : 0;
  }

  static int depth_at(const attribute& tokens, std::size_t position) {
    int depth = 0;
    for (std::size_t i = 0; i < position; ++i) depth += nesting_change(tokens[i]);
    return depth;
  }

  /// Takes a token between `[[` and `]]`.
  void read_specifier(const Token& token) {
    if (m_depth == 2 && token.isNot(tok::l_paren)) {
      m_recording = is_kernel_attribute(token);
      if (m_recording) m_waiting.emplace_back();
    }
    if (m_recording) m_waiting.back().push_back(token);
    m_depth += nesting_change(token);
    if (m_depth > 0) return;

    m_body_depth = 0;
    const bool maybe_lambda = llvm::is_contained(
        {tok::r_paren, tok::r_square, tok::kw_noexcept, tok::kw_mutable, tok::kw_constexpr}, m_before_specifiers);
    if (!maybe_lambda && !m_waiting.empty()) insert(false);
  }

  void seek_body(const Token& token) {
    if (m_body_depth == 0 && token.is(tok::l_brace)) return insert(true);
    if (m_body_depth == 0 && token.is(tok::semi)) return refuse_declaration();
    m_body_depth += nesting_change(token);
  }

  void refuse_declaration() {
    clang::DiagnosticsEngine& diagnostics = m_preprocessor.getDiagnostics();
    for (const attribute& each : std::exchange(m_waiting, {}))
      if (each.front().getIdentifierInfo()->getName() !=
          "device_has") // On a plain function that one is only a promise.
        diagnostics.Report(each.front().getLocation(),
                           diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                       "put %0 at the start of this declaration, or on the definition"))
            << each.front().getIdentifierInfo();
  }

  void insert(bool as_variable) {
    std::vector<Token> tokens;
    for (const attribute& each : std::exchange(m_waiting, {}))
      if (each.size() >= 3) spell(each, as_variable, tokens);
    auto stream = std::make_unique<Token[]>(tokens.size());
    llvm::copy(tokens, stream.get());
    m_preprocessor.EnterTokenStream(std::move(stream), tokens.size(), true, false);
  }

  /// Appends `__attribute__((annotate("falx.NAME", ARGUMENTS)))`. For a variable, it adds `unused` and `char V{};`.
  void spell(const attribute& original, bool as_variable, std::vector<Token>& tokens) {
    const clang::SourceLocation location = original.front().getLocation();
    const auto add = [&](std::initializer_list<tok::TokenKind> kinds) {
      for (const tok::TokenKind kind : kinds) {
        Token& token = tokens.emplace_back();
        token.startToken();
        token.setKind(kind);
        token.setLocation(location);
      }
    };
    const auto add_word = [&](const std::string& word) {
      clang::IdentifierInfo* identifier = m_preprocessor.getIdentifierInfo(word);
      add({identifier->getTokenID()});
      tokens.back().setIdentifierInfo(identifier);
    };
    const auto add_literal = [&](tok::TokenKind kind, const std::string& text) {
      add({kind});
      m_preprocessor.CreateString(text, tokens.back(), location, location);
    };

    add_word("__attribute__");
    add({tok::l_paren, tok::l_paren});
    if (as_variable) {
      add_word("unused");
      add({tok::comma});
    }
    add_word("annotate");
    add({tok::l_paren});
    add_literal(tok::string_literal, "\"falx." + original.front().getIdentifierInfo()->getName().str() + "\"");
    if (original.size() > 3) add({tok::comma});
    // `annotate` takes a lone variable by reference, so a lambda would have to capture it. A cast reads its value.
    const bool may_be_type = llvm::any_of(original, [](const Token& token) { return token.is(tok::less); });
    for (std::size_t i = 2; i < original.size(); ++i) {
      if (!may_be_type && original[i].is(tok::identifier) && original[i - 1].isOneOf(tok::l_paren, tok::comma) &&
          original[i + 1].isOneOf(tok::r_paren, tok::comma) && depth_at(original, i) == 1) {
        add({tok::l_paren});
        add_word("long");
        add({tok::r_paren});
      }
      tokens.push_back(original[i]);
    }
    add({tok::r_paren, tok::r_paren});
    if (!as_variable) return;
    add_word("char");
    add_word("falx_attribute_" + std::to_string(m_variables++));
    add({tok::l_brace, tok::r_brace, tok::semi});
  }

  clang::Preprocessor& m_preprocessor;
  tok::TokenKind m_previous = tok::unknown;
  tok::TokenKind m_before_specifiers = tok::unknown;
  int m_depth = 0; ///< Of brackets and parentheses, from the `[[` of the current specifier.
  int m_body_depth = 0;
  bool m_recording = false;
  unsigned m_variables = 0;
  std::vector<attribute> m_waiting;
};

} // namespace

token_watcher make_attribute_rewriter(clang::Preprocessor& preprocessor) { return attribute_rewriter(preprocessor); }

} // namespace falx::plugin
