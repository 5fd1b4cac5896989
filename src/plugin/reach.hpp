#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace falx::plugin {

/// Whether device code gets a copy of the definition. Built-ins and variables that can change are only declared.
bool is_copied(const llvm::GlobalValue& value);

/// The roots and every global that their copied definitions refer to, nearest first.
llvm::SetVector<llvm::GlobalValue*> reachable_from(llvm::ArrayRef<llvm::Function*> roots);

} // namespace falx::plugin
