#include "plugin/front_end.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

namespace falx::plugin {
namespace {

bool is_lambda(const clang::Decl* declaration) {
  const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
  return record != nullptr && record->isLambda();
}

/// The file and the line where the declaration ends. Its start would not do, since branches often vary a lambda's head.
/// Nor would the column or the folder, which preprocessing and precompiled headers change.
std::string last_line_of(const clang::Decl& declaration) {
  const clang::SourceLocation end =
      is_lambda(&declaration) ? llvm::cast<clang::CXXRecordDecl>(declaration).getLambdaCallOperator()->getEndLoc()
                              : declaration.getEndLoc();
  const clang::PresumedLoc place = declaration.getASTContext().getSourceManager().getPresumedLoc(end);
  return place.isValid() ? (llvm::sys::path::filename(place.getFilename()) + ":" + llvm::Twine(place.getLine())).str()
                         : "";
}

/// Draws the lambdas of the same scope that end on this one's line, as in "..*." for the third of four.
std::string place_in_line(const clang::Decl& lambda) {
  const std::string line = last_line_of(lambda);
  std::string drawing;
  for (const clang::Decl* other : lambda.getDeclContext()->decls())
    if (is_lambda(other) && last_line_of(*other) == line) drawing += other == &lambda ? '*' : '.';
  return drawing;
}

/// Spells types so that a lambda is known by its line and its instantiation. Its mangled name has a number instead,
/// which changes when a parse skips an earlier lambda.
class identity_writer {
public:
  /// With `exact`, lambdas on one line are told apart too.
  identity_writer(std::string& text, bool exact) : m_out(text), m_exact(exact) {}

  void write(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    m_out << '<';
    for (const clang::TemplateArgument& argument : arguments) {
      if (argument.getKind() == clang::TemplateArgument::Type)
        write(argument.getAsType());
      else if (argument.getKind() == clang::TemplateArgument::Pack)
        write(argument.getPackAsArray());
      else
        argument.print(clang::PrintingPolicy(clang::LangOptions()), m_out, true);
      m_out << ',';
    }
    m_out << '>';
  }

private:
  void write(clang::QualType type) {
    for (type = type.getCanonicalType(); !type->getPointeeType().isNull(); type = type->getPointeeType())
      m_out << type.getCVRQualifiers() << type->getTypeClassName();
    if (const clang::TagDecl* tag = type->getAsTagDecl()) {
      m_out << type.getCVRQualifiers();
      write(*tag);
    } else {
      m_out << type.getAsString();
    }
  }

  void write(const clang::NamedDecl& declaration) {
    const auto [known, is_new] = m_numbers.try_emplace(declaration.getCanonicalDecl(), m_numbers.size());
    if (!is_new) {
      m_out << '#' << known->second;
      return;
    }
    if (const auto* parent = llvm::dyn_cast<clang::NamedDecl>(declaration.getDeclContext())) write(*parent);
    m_out << "::" << declaration.getDeclName();
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (function != nullptr || !declaration.getDeclName()) m_out << '@' << last_line_of(declaration);
    if (m_exact && is_lambda(&declaration)) m_out << place_in_line(declaration);
    if (const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration))
      write(instance->getTemplateArgs().asArray());
    if (function != nullptr && function->getTemplateSpecializationArgs() != nullptr)
      write(function->getTemplateSpecializationArgs()->asArray());
  }

  llvm::raw_string_ostream m_out;
  bool m_exact;
  llvm::DenseMap<const clang::Decl*, unsigned> m_numbers;
};

} // namespace

std::vector<std::string> identities_of(const clang::FunctionDecl& entry) {
  const auto arguments = entry.getTemplateSpecializationArgs()->asArray();
  std::vector<std::string> keys(3);
  identity_writer(keys[0], true).write(arguments);
  identity_writer(keys[1], false).write(arguments);
  // A kernel that has a name may have another function object in each branch.
  keys[2] = arguments[1].getAsType()->getAsCXXRecordDecl()->getName();
  identity_writer(keys[2], true).write(arguments.take_front());
  return keys;
}

} // namespace falx::plugin
