#pragma once

#include <llvm/IR/Module.h>

namespace falx::plugin {

/// Turns each `work_group_static` of an extracted module into a global with `marks::local_variable`. One at block scope
/// becomes a global too, because the extension makes it static even where the source does not say so.
///
/// It knows the class by the name of its IR type, so it must run before linking, which merges types of one layout. It
/// assumes that the IR is as the front end wrote it, where only a variable's initialiser stores straight to it.
/// `original` is the module that this one was copied from, and gives each variable's linkage.
void define_local_variables(llvm::Module& module, const llvm::Module& original);

} // namespace falx::plugin
