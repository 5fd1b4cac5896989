#pragma once

// Finds the item scopes of hierarchical kernels (see hierarchy.hpp), and keeps them apart from the group scope.

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <optional>
#include <vector>

namespace falx::lowering::neutral {

inline constexpr const char* item_scope_marker = "__falx_item_scope";

/// The item scopes that have been inlined into a kernel. Nothing that one computes is used outside it.
struct item_scopes {
  bool contains(const llvm::Instruction& instruction) const { return blocks.contains(instruction.getParent()); }

  /// The blocks of each. Only its first is entered from outside, and only by one edge.
  std::vector<std::vector<llvm::BasicBlock*>> each;
  llvm::DenseSet<const llvm::BasicBlock*> blocks;
  /// The variables of which each thread has its own.
  llvm::DenseSet<llvm::AllocaInst*> private_variables;
  /// Some scope runs once for each physical work-item, and so shows how many there are.
  bool has_physical_items = false;
};

class hidden_scopes {
public:
  /// Makes each marked function a root of `flatten`, and gives its callers a built-in to call in its place.
  explicit hidden_scopes(llvm::Module& module);

  /// Inlines the scopes into a flattened kernel. Returns nothing if none of them runs work-items, if one holds another,
  /// or if the group scope has a call through a pointer or an array of variable size.
  std::optional<item_scopes> inline_into(llvm::Function& kernel) const;

private:
  /// The marked functions, by the declarations that stand for them.
  llvm::DenseMap<const llvm::Value*, llvm::Function*> m_scopes;
};

/// Whether the function has a hidden scope or a marker that `inline_into` did not see.
bool has_item_scope(llvm::Function& function);

/// Declares a built-in such as `__falx_local_id`.
llvm::Function& axis_query(llvm::Module& module, llvm::StringRef name);

} // namespace falx::lowering::neutral
