// A plugin that keeps clang-tidy's checks to the project's own code in the file at hand. Left alone, they walk every
// declaration of a precompiled header, which takes several times as long as compiling the file.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

class narrow_scope final : public clang::ASTConsumer {
  void HandleTranslationUnit(clang::ASTContext& context) override {
    std::vector<clang::Decl*> own;
    for (clang::Decl* each : context.getTranslationUnitDecl()->noload_decls())
      if (!each->isFromASTFile() && !context.getSourceManager().isInSystemHeader(each->getLocation()))
        own.push_back(each);
    context.setTraversalScope(own);
  }
};

class action final : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&, llvm::StringRef) override {
    return std::make_unique<narrow_scope>();
  }
  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>&) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<action> registration("own-code", "checks only the project's own code");

} // namespace
