#pragma once

// Finds the accesses through which the work-items of a sub-group may share data with no barrier: those to local memory,
// and volatile ones. It also works on unoptimised code, where pointers pass through variables and calls.

#include "lowering/host/common/builder.hpp"

#include <map>
#include <vector>

namespace falx::lowering::host {

/// A set of these says what an instruction may do.
namespace access {
enum : std::uint8_t {
  read = 1,
  write = 2,
  atomic = 4,
  poll = 8, ///< It may see another work-item's write in any kind of memory, so a loop around it may wait.
};
} // namespace access

class shared_accesses {
public:
  /// If `counts_local_memory` is false, only volatile accesses count.
  shared_accesses(Function& body, bool counts_local_memory);

  /// What an instruction of the body may do, with all that it calls.
  unsigned of(const Instruction& instruction) { return effects(instruction, m_body); }
  /// Whether `of` has found that the function calls itself. Unoptimised code may do so in a dead branch.
  bool is_recursive(const Function& function) const { return m_recursive.contains(&function); }

private:
  /// For each parameter of a function, the kinds of memory that it may point to.
  using context = std::vector<unsigned>;

  unsigned regions(const Value* pointer, const context& given, unsigned depth = 0) const;
  unsigned regions_of_loaded(const llvm::LoadInst& load, const context& given, unsigned depth) const;
  bool is_shared(const Value* pointer, bool is_volatile, const context& given) const;
  unsigned effects(const Instruction& instruction, const context& given);
  unsigned effects_of_definition(const llvm::CallBase& call, const context& given);

  context m_body;
  unsigned m_unknown; ///< The kinds of memory that a pointer of unknown origin may point to.
  std::map<std::pair<const Function*, context>, unsigned> m_functions;
  llvm::SmallPtrSet<const Function*, 8> m_open;
  llvm::SmallPtrSet<const Function*, 4> m_recursive;
};

} // namespace falx::lowering::host
