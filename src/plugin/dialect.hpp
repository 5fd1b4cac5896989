#pragma once

// A target's dialect: the built-ins and the inline assembly that source code may use in that target's parse.
//
// Every parse has the host's triple. That gives it the host's layouts and calling convention, so a SYCL_EXTERNAL
// function from one parse can be called from another, and the host's system headers compile as they are. These
// functions add the target's own language to such a parse.

#include "plugin/front_end.hpp"

namespace falx::plugin {

/// Gives the compiler the variant's built-in functions. Call it after the compiler has its target, and before it has a
/// preprocessor.
void enable_builtins(clang::CompilerInstance& compiler, const targets::variant& variant);

/// Declares those built-ins that Clang can compile only for its main target as plain functions. The lowering turns
/// their calls into intrinsics.
std::unique_ptr<clang::ASTConsumer> make_builtin_declarer(const targets::dialect& dialect);

/// Rewrites the target's constraints in `asm` statements to ones that the host accepts.
token_watcher make_constraint_rewriter(clang::Preprocessor& preprocessor, const targets::dialect& dialect);

/// Undoes that rewriting in the IR, and marks the target's assembly as marks.hpp says. A statement that one of the
/// `portable` modules has too is not under the target's macro, so it is taken for the host's assembly.
void restore_assembly(llvm::Module& module, const targets::dialect& dialect,
                      llvm::ArrayRef<const llvm::Module*> portable);

/// Brings a module that was parsed with the dialect to the form that marks.hpp describes.
void finish_dialect(llvm::Module& module, const targets::dialect& dialect,
                    llvm::ArrayRef<const llvm::Module*> portable);

} // namespace falx::plugin
