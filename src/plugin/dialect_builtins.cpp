#include "lowering/marks.hpp"
#include "plugin/dialect.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/IR/Intrinsics.h>

namespace falx::plugin {
namespace {

bool is_plain_intrinsic(const targets::dialect& dialect, llvm::StringRef builtin) {
  return !dialect.intrinsic_prefix.empty() && llvm::Intrinsic::getIntrinsicForClangBuiltin(
                                                  dialect.intrinsic_prefix, builtin) != llvm::Intrinsic::not_intrinsic;
}

/// Clang generates code for an auxiliary target's built-ins only where it has a case for each. For the rest, it looks
/// for an intrinsic of the same name among the main target's.
class builtin_declarer : public clang::SemaConsumer {
public:
  explicit builtin_declarer(const targets::dialect& dialect) : m_dialect(dialect) {}

private:
  void InitializeSema(clang::Sema& sema) override {
    clang::ASTContext& context = sema.getASTContext();
    const llvm::StringMap<bool>& features = context.getTargetInfo().getTargetOpts().FeatureMap;
    std::vector<clang::IdentifierInfo*> names;
    // One that needs a later level stays a built-in, so that Clang refuses a call of it and names that level.
    for (const auto& [text, name] : context.Idents)
      if (const unsigned id = name->getBuiltinID();
          context.BuiltinInfo.isAuxBuiltinID(id) && is_plain_intrinsic(m_dialect, text) &&
          clang::Builtin::evaluateRequiredTargetFeatures(context.BuiltinInfo.getRequiredFeatures(id), features))
        names.push_back(name);
    for (clang::IdentifierInfo* name : names) {
      clang::NamedDecl* declared = sema.LazilyCreateBuiltin(name, name->getBuiltinID(), sema.TUScope, false, {});
      // With no attributes, its calls keep their order and their number until they are intrinsics.
      if (declared != nullptr) declared->dropAttrs();
      name->clearBuiltinID();
    }
  }

  const targets::dialect& m_dialect;
};

} // namespace

void enable_builtins(clang::CompilerInstance& compiler, const targets::variant& variant) {
  const targets::dialect& dialect = variant.target->dialect;
  if (dialect.triple.empty()) return;
  // AArch64 warns of operands that are narrower than its own registers, which this parse's assembly does not use.
  compiler.getDiagnostics().setSeverityForGroup(clang::diag::Flavor::WarningOrError, "asm-operand-widths",
                                                clang::diag::Severity::Ignored);
  // The target keeps a pointer to its options, so they live as long as the process.
  static std::map<std::string_view, clang::TargetOptions> kept;
  clang::TargetOptions& options = kept[dialect.triple] = {};
  options.Triple = dialect.triple;
  options.HostTriple = compiler.getTargetOpts().Triple;
  if (dialect.processor != nullptr) options.CPU = dialect.processor(variant.level);
  compiler.setAuxTarget(clang::TargetInfo::CreateTargetInfo(compiler.getDiagnostics(), options));
  // Clang checks what a built-in needs against the main target's features.
  llvm::StringMap<bool>& features = compiler.getTargetOpts().FeatureMap;
  if (dialect.processor != nullptr)
    for (const auto& [feature, present] : options.FeatureMap) features.try_emplace(feature, present);
  else
    for (const std::string& feature : dialect.features(variant.level)) features[feature] = true;
}

std::unique_ptr<clang::ASTConsumer> make_builtin_declarer(const targets::dialect& dialect) {
  return std::make_unique<builtin_declarer>(dialect);
}

void finish_dialect(llvm::Module& module, const targets::dialect& dialect,
                    llvm::ArrayRef<const llvm::Module*> portable) {
  for (llvm::Function& function : module)
    if (function.isDeclaration() && is_plain_intrinsic(dialect, function.getName()))
      function.addFnAttr(lowering::marks::target_builtin, dialect.intrinsic_prefix);
  if (!dialect.asm_constraints.empty()) restore_assembly(module, dialect, portable);
}

} // namespace falx::plugin
