#pragma once

#include "lowering/ptx/instructions.hpp"

#include <llvm/ADT/StringMap.h>

namespace falx::lowering::ptx {

/// Finds the registers of a kernel's entry point that hold what a launch supplies, and the integers that are computed
/// from those alone. It describes only a register that one unguarded instruction defines, since that has the same
/// value wherever it is used.
class launch_values {
public:
  /// A register that is read straight from the arguments, the geometry, a specialization constant or the group's size.
  struct read {
    const instruction* by;
    llvm::StringRef destination;
    image::launch_value value;
  };

  /// The first two arguments must outlive this.
  launch_values(const listing& lines, const std::vector<instruction>& entry, const image::kernel& described);

  /// In the order of the code.
  const std::vector<read>& reads() const { return m_reads; }
  /// A formula whose low bits are the operand's value. Returns nothing if there is none, or if it would be long.
  std::optional<image::formula> formula_of(llvm::StringRef operand) const;

private:
  class formula_writer;

  const instruction* definition_of(llvm::StringRef operand) const { return m_definitions.lookup(operand); }
  /// Where a load of so many bytes starts, if they all lie within one source. The result has no size yet.
  std::optional<image::launch_value> place_of(const instruction& load, std::uint64_t bytes) const;
  std::optional<image::launch_value> place_among_constants(const instruction& load, std::uint64_t bytes) const;
  void add_read(const read& found);

  const image::kernel& m_kernel;
  llvm::StringMap<const instruction*> m_definitions; ///< Null for a register that has several.
  std::vector<read> m_reads;
  llvm::StringMap<image::launch_value> m_read_values;
};

} // namespace falx::lowering::ptx
