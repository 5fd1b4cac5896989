#include "lowering/source_chain.hpp"
#include "plugin/front_end.hpp"
#include "support/llvm_versions.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

namespace falx::plugin {
namespace {

clang::PresumedLoc place_of(const clang::Decl& declaration) {
  return declaration.getASTContext().getSourceManager().getPresumedLoc(declaration.getLocation());
}

bool is_users(const clang::Decl& declaration) {
  const clang::PresumedLoc place = place_of(declaration);
  return place.isValid() && !lowering::source_frame{.file = place.getFilename()}.is_library();
}

/// The outermost function object within the body that the user wrote; null in a library's own kernel.
const clang::CXXRecordDecl* users_function_object(const clang::CXXRecordDecl& body) {
  std::vector<const clang::CXXRecordDecl*> records{&body};
  const auto call = body.getASTContext().DeclarationNames.getCXXOperatorName(clang::OO_Call);
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (is_users(*records[i]) && !records[i]->lookup(call).empty()) return records[i];
    for (const clang::FieldDecl* field : records[i]->fields())
      if (const auto* record = field->getType()->getAsCXXRecordDecl()) records.push_back(record);
  }
  return nullptr;
}

/// A class whose only members are empty classes holds none, though C++ does not call it empty.
bool holds_data(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record == nullptr ||
         llvm::any_of(record->bases(),
                      [](const clang::CXXBaseSpecifier& base) { return holds_data(base.getType()); }) ||
         llvm::any_of(record->fields(), [](const clang::FieldDecl* field) { return holds_data(field->getType()); });
}

std::string lambda_name(const clang::CXXRecordDecl& lambda) {
  const clang::DeclContext* context = lambda.getParent();
  const auto is_lambda_scope = [](const clang::DeclContext* scope) {
    const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(scope->isFunctionOrMethod() ? scope->getParent() : scope);
    return record != nullptr && record->isLambda();
  };
  while (is_lambda_scope(context)) context = context->getParent();

  std::string name;
  llvm::raw_string_ostream out(name);
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(context)) out << function->getDeclName() << ' ';
  const clang::PresumedLoc place = place_of(lambda);
  out << "lambda at " << llvm::sys::path::filename(place.getFilename()) << ':' << place.getLine();
  return name;
}

std::string display_name(clang::QualType type, const clang::ASTContext& context) {
  if (const auto* record = type->getAsCXXRecordDecl(); record && record->isLambda()) return lambda_name(*record);
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressTagKeyword = policy.SuppressUnwrittenScope = true;
  policy.AnonymousTagLocations = false;
  return type.getAsString(policy);
}

} // namespace

kernel_source describe_kernel(const clang::FunctionDecl& entry, bool comparable) {
  const clang::ASTContext& context = entry.getASTContext();
  const auto arguments = entry.getTemplateSpecializationArgs()->asArray();
  const clang::QualType name = arguments[0].getAsType();
  const clang::QualType body = arguments[1].getAsType();

  const clang::CXXRecordDecl* users = users_function_object(*body->getAsCXXRecordDecl());
  const clang::CXXRecordDecl* named = name->getAsCXXRecordDecl();
  const bool use_name = users == nullptr || named == nullptr || is_users(*named);
  const clang::PresumedLoc place = place_of(users != nullptr ? *users : *body->getAsCXXRecordDecl());

  kernel_source result{display_name(use_name ? name : llvm_versions::type_of(*users), context), place.getFilename(),
                       place.getLine()};
  if (users != nullptr && users->isLambda())
    for (const clang::LambdaCapture& capture : users->captures())
      if (capture.capturesVariable() && capture.getCaptureKind() == clang::LCK_ByRef)
        result.referenced = capture.getCapturedVar()->getName();
  result.has_captures = llvm::any_of(body->getAsCXXRecordDecl()->fields(), [](const clang::FieldDecl* field) {
    return field->getName() == "function" && holds_data(field->getType());
  });
  if (comparable) {
    result.identities = identities_of(entry);
    result.captures = captures_of(body, context);
  }
  return result;
}

} // namespace falx::plugin
