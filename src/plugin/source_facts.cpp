#include "plugin/front_end.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace falx::plugin {
namespace {

constexpr llvm::StringLiteral contraction_words[] = {"contract", "FP_CONTRACT", "float_control"};
/// Declared in a precompiled header that limits contraction.
constexpr const char* contraction_mark = "__falx_limits_contraction";

bool has_annotation(const clang::Decl& declaration, llvm::StringRef text) {
  return llvm::any_of(declaration.specific_attrs<clang::AnnotateAttr>(),
                      [&](const clang::AnnotateAttr* each) { return each->getAnnotation() == text; });
}

/// Whether the lexer has met the name, in any kind of test, here or in a precompiled header.
bool has_met(const clang::IdentifierTable& names, llvm::StringRef name) {
  clang::IdentifierInfoLookup* precompiled = names.getExternalIdentifierLookup();
  return names.find(name) != names.end() || (precompiled != nullptr && precompiled->get(name) != nullptr);
}

/// Stops at the first block or operator for which a pragma limits contraction.
struct contraction_finder : clang::DynamicRecursiveASTVisitor {
  contraction_finder() { ShouldVisitTemplateInstantiations = true; }

  static bool is_free(clang::FPOptionsOverride set) {
    return !set.hasFPContractModeOverride() || set.getFPContractModeOverride() == clang::LangOptions::FPM_Fast;
  }
  bool VisitCompoundStmt(clang::CompoundStmt* block) override { return is_free(block->getStoredFPFeaturesOrDefault()); }
  bool VisitBinaryOperator(clang::BinaryOperator* one) override { return is_free(one->getStoredFPFeaturesOrDefault()); }
};

/// A walk of the whole file takes time, so it is made only where the lexer has met a word of such a pragma.
bool limits_contraction(clang::ASTContext& context) {
  const auto met = [&](llvm::StringRef word) { return has_met(context.Idents, word); };
  return met(contraction_mark) || (llvm::any_of(contraction_words, met) && !contraction_finder().TraverseAST(context));
}

class fact_finder : public clang::ASTConsumer, clang::ASTMutationListener {
public:
  fact_finder(clang::CompilerInstance& compiler, const targets::variant* variant, source_facts& facts)
      : m_preprocessor(compiler.getPreprocessor()), m_optimising(compiler.getCodeGenOpts().OptimizationLevel > 0),
        m_variant(variant), m_facts(facts) {}

private:
  clang::ASTMutationListener* GetASTMutationListener() override { return this; }

  void DeclarationMarkedUsed(const clang::Decl* declaration) override { note_global(declaration); }

  void note_global(const clang::Decl* declaration) {
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration); variable && variable->hasGlobalStorage())
      m_globals.push_back(variable);
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      if (declaration->isFromASTFile()) note_global(declaration);
      auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function == nullptr || !function->isTemplateInstantiation()) continue;
      if (has_annotation(*function, "falx.kernel")) m_entries.insert(function);
      keep_extern_template_body(*function);
    }
    return true;
  }

  /// At -O0 Clang emits no body for an inline member of an extern template, unless it must be inlined.
  void keep_extern_template_body(clang::FunctionDecl& function) const {
    clang::ASTContext& context = function.getASTContext();
    if (!m_optimising && function.getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDeclaration &&
        !function.hasAttr<clang::NoInlineAttr>() &&
        !context.getSourceManager().isInSystemHeader(function.getLocation()))
      function.addAttr(clang::AlwaysInlineAttr::CreateImplicit(context));
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    m_facts.conditions = conditions_of(m_preprocessor, m_variant);
    m_facts.limits_contraction = limits_contraction(context);
    // A precompiled header forgets the names that mean nothing, so each name that matters is declared as a type.
    const auto keep = [&](llvm::StringRef name) {
      if (context.TUKind == clang::TU_Prefix)
        context.getTranslationUnitDecl()->addDecl(context.buildImplicitTypedef(context.IntTy, name));
    };
    for (const auto& [name, value] : m_facts.conditions.tested) keep(name);
    if (m_facts.limits_contraction) keep(contraction_mark);

    for (clang::FunctionDecl* entry : m_entries) {
      const std::string position = position_annotation + std::to_string(m_facts.kernels.size());
      entry->addAttr(clang::AnnotateAttr::CreateImplicit(context, position, nullptr, 0, entry->getLocation()));
      m_facts.kernels.push_back(describe_kernel(*entry, !m_facts.conditions.tested.empty()));
    }

    clang::ASTNameGenerator symbols(context);
    for (const clang::VarDecl* variable : m_globals) {
      const clang::CXXRecordDecl* type = variable->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
      if (type == nullptr || !has_annotation(*type, "falx.bound") || variable->isTemplated()) continue;
      m_facts.bound_variables[symbols.getName(variable)] = type->getName() == "specialization_id";
      // A precompiled header announces its `used` declarations to each file that includes it.
      const_cast<clang::VarDecl*>(variable)->addAttr(clang::UsedAttr::CreateImplicit(context));
    }
  }

  clang::Preprocessor& m_preprocessor;
  bool m_optimising;
  const targets::variant* m_variant;
  source_facts& m_facts;
  llvm::SetVector<clang::FunctionDecl*> m_entries;
  std::vector<const clang::VarDecl*> m_globals;
};

} // namespace

targets::parse_conditions conditions_of(clang::Preprocessor& preprocessor, const targets::variant* variant) {
  targets::parse_conditions conditions;
  // A file in another language, such as C, has no kernels.
  if (!preprocessor.getLangOpts().CPlusPlus) return conditions;
  targets::macro_values defined = variant != nullptr ? variant->macros() : targets::macro_values{};
  for (const std::string& name : targets::macro_names()) {
    if (!has_met(preprocessor.getIdentifierTable(), name)) continue;
    // The lexer has met each macro that this parse defines, so only a use of one counts. A definition that the file has
    // replaced or removed counts too.
    const clang::MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
    const bool unused = defined.contains(name) && macro != nullptr && !macro->isUsed() &&
                        preprocessor.getSourceManager().isWrittenInCommandLineFile(macro->getDefinitionLoc());
    if (!unused) conditions.tested[name] = defined[name];
  }
  if (variant != nullptr && !variant->target->dialect.empty()) conditions.dialect = variant->target->name();
  return conditions;
}

std::unique_ptr<clang::ASTConsumer> make_fact_finder(clang::CompilerInstance& compiler, const targets::variant* variant,
                                                     source_facts& facts) {
  return std::make_unique<fact_finder>(compiler, variant, facts);
}

} // namespace falx::plugin
