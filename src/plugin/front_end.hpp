#pragma once

// The parts of the plugin that work inside Clang's front end.

#include "plugin/compilation.hpp"

#include <memory>

namespace clang {
class ASTConsumer;
class ASTContext;
class CompilerInstance;
class FunctionDecl;
class Preprocessor;
class QualType;
class SourceLocation;
class SourceManager;
class Token;
} // namespace clang

namespace falx::plugin {

inline constexpr const char* plugin_name = "falx";

/// Sees each token on its way to the parser, after macro expansion.
using token_watcher = std::function<void(const clang::Token&)>;

/// Makes the SYCL kernel attributes, which Clang drops, reach the IR as annotations named "falx." and their name.
token_watcher make_attribute_rewriter(clang::Preprocessor& preprocessor);

/// Names the place of a lambda's opening brace in the same way in every parse.
std::string brace_key(clang::SourceLocation brace, const clang::SourceManager& sources);

/// Makes lambdas capture those variables, by naming each at the start of the body.
token_watcher make_capture_adder(clang::Preprocessor& preprocessor, const capture_set& captures);

/// Fills in `facts` by the end of the file. It must see the file before the code generator does. `variant` is what the
/// parse is for, or null in the host's parse.
std::unique_ptr<clang::ASTConsumer> make_fact_finder(clang::CompilerInstance& compiler, const targets::variant* variant,
                                                     source_facts& facts);

/// What the preprocessor's run over a file has depended on. `variant` is as above.
targets::parse_conditions conditions_of(clang::Preprocessor& preprocessor, const targets::variant* variant);

/// Describes an instance of `kernel_entry`. With `comparable`, it adds what is needed to match the kernel in another
/// parse.
kernel_source describe_kernel(const clang::FunctionDecl& entry, bool comparable);

/// The `identities` of an instance of `kernel_entry`.
std::vector<std::string> identities_of(const clang::FunctionDecl& entry);

/// The `captures` of a kernel whose body has this type.
std::map<std::string, capture_place> captures_of(clang::QualType body, const clang::ASTContext& context);

/// Prints the diagnostic as one of Clang's own, with the source line.
void report(clang::CompilerInstance& compiler, const lowering::diagnostic& message);

} // namespace falx::plugin
