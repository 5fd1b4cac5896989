// Lists the values in a kernel's body under keys that do not depend on where they lie. A lambda lays out its implicit
// captures in the order of their first use, so two branches of one source may capture in different orders.

#include "plugin/front_end.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/Stmt.h>
#include <llvm/Support/SaveAndRestore.h>

#include <set>

namespace falx::plugin {
namespace {

llvm::StringRef name_of(const clang::LambdaCapture& capture) {
  return capture.capturesVariable() ? capture.getCapturedVar()->getName() : "this";
}

/// Spells out the sizes and offsets of a type and of all that it holds.
void write_layout(clang::QualType type, const clang::ASTContext& context, llvm::raw_ostream& out) {
  out << ':' << context.getTypeSize(type);
  const clang::CXXRecordDecl* record = context.getBaseElementType(type)->getAsCXXRecordDecl();
  if (record == nullptr) {
    if (type->isArithmeticType()) out << (type->isFloatingType() ? 'f' : 'i');
    return;
  }
  out << '{';
  if (record->isLambda())
    for (const clang::LambdaCapture& capture : record->captures()) out << name_of(capture) << ' ';
  for (const clang::CXXBaseSpecifier& base : record->bases()) write_layout(base.getType(), context, out);
  for (const clang::FieldDecl* field : record->fields()) {
    out << context.getFieldOffset(field) << field->getName();
    write_layout(field->getType(), context, out);
  }
  out << '}';
}

/// Adds the layout of every lambda that the type holds, points to or names as a template argument.
void find_lambdas(clang::QualType type, llvm::DenseSet<const clang::Decl*>& seen, std::set<std::string>& layouts) {
  while (!type->getPointeeType().isNull() || type->isArrayType())
    type = type->isArrayType() ? type->castAsArrayTypeUnsafe()->getElementType() : type->getPointeeType();
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || !seen.insert(record).second) return;
  if (const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record))
    for (const clang::TemplateArgument& argument : instance->getTemplateArgs().asArray())
      if (argument.getKind() == clang::TemplateArgument::Type) find_lambdas(argument.getAsType(), seen, layouts);
  if (!record->hasDefinition()) return;
  for (const clang::CXXBaseSpecifier& base : record->bases()) find_lambdas(base.getType(), seen, layouts);
  for (const clang::FieldDecl* field : record->fields()) find_lambdas(field->getType(), seen, layouts);
  if (!record->isLambda() || record->isEmpty()) return;
  std::string layout;
  llvm::raw_string_ostream out(layout);
  write_layout(type, record->getASTContext(), out);
  layouts.insert(layout);
}

bool is_empty(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record != nullptr && record->isEmpty();
}

/// Whether the type is a lambda, or a plain class around one. Only the members of these are listed one by one.
bool wraps_lambda(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || record->isDynamicClass() ||
      llvm::any_of(record->fields(), std::mem_fn(&clang::FieldDecl::isBitField)))
    return false;
  // A union that has one member with data, as in `std::optional`, can hold nothing else.
  const auto has_data = [](const clang::FieldDecl* field) { return !is_empty(field->getType()); };
  if (record->isUnion() && llvm::count_if(record->fields(), has_data) > 1) return false;
  return record->isLambda() ||
         llvm::any_of(record->bases(),
                      [](const clang::CXXBaseSpecifier& base) { return wraps_lambda(base.getType()); }) ||
         llvm::any_of(record->fields(), [](const clang::FieldDecl* field) { return wraps_lambda(field->getType()); });
}

std::string body_key_of(const clang::CXXRecordDecl& lambda) {
  const clang::Stmt* body = lambda.getLambdaCallOperator()->getBody();
  return body != nullptr ? brace_key(body->getBeginLoc(), lambda.getASTContext().getSourceManager()) : "";
}

struct capture_lister {
  void add(clang::QualType type, std::string key, std::uint64_t offset, llvm::StringRef variable) {
    if (is_empty(type)) return;
    if (wraps_lambda(type)) return add_members(*type->getAsCXXRecordDecl(), key, offset, variable);
    llvm::raw_string_ostream out(key);
    write_layout(type, context, out);
    // A lambda in other memory than the arguments cannot be rearranged, so it must have the same layout.
    llvm::DenseSet<const clang::Decl*> seen;
    std::set<std::string> layouts;
    find_lambdas(type, seen, layouts);
    for (const std::string& layout : layouts) out << layout;
    // The data size leaves out tail padding, in which a neighbour may lie.
    const auto bytes = static_cast<std::uint64_t>(context.getTypeInfoDataSizeInChars(type).Width.getQuantity());
    captures[key] = {offset, bytes, variable.str(), through};
  }

  void add_members(const clang::CXXRecordDecl& record, const std::string& key, std::uint64_t offset,
                   llvm::StringRef variable) {
    const clang::ASTRecordLayout& layout = context.getASTRecordLayout(&record);
    for (const auto [position, base] : llvm::enumerate(record.bases()))
      add(base.getType(), key + '/' + std::to_string(position),
          offset + layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(), variable);
    // The elements of a captured parameter pack share a name, so each name has a count.
    llvm::StringMap<unsigned> counts;
    for (const clang::FieldDecl* field : record.fields()) {
      const unsigned index = field->getFieldIndex();
      const llvm::StringRef name = record.isLambda() ? name_of(record.captures_begin()[index]) : field->getName();
      const llvm::SaveAndRestore outer(through);
      if (record.isLambda()) through.emplace(body_key_of(record), name);
      add(field->getType(), (key + "." + name + "#" + llvm::Twine(counts[name]++)).str(),
          offset + layout.getFieldOffset(index) / context.getCharWidth(), record.isLambda() ? name : variable);
    }
  }

  const clang::ASTContext& context;
  std::map<std::string, capture_place> captures;
  capture_set through; ///< The captures that hold the current value.
};

} // namespace

std::map<std::string, capture_place> captures_of(clang::QualType body, const clang::ASTContext& context) {
  capture_lister lister{context};
  lister.add(body, "", 0, "");
  return std::move(lister.captures);
}

} // namespace falx::plugin
