#pragma once

// Shape analysis, a divergence analysis with strides: it finds whether each value is the same in all lanes of a gang
// (uniform), steps by a constant from lane to lane (linear), or neither (varying).

#include "lowering/host/common/builder.hpp"
#include "lowering/host/vector/linearisation.hpp"

namespace falx::lowering::host {

struct shape {
  /// An active lane n holds the first lane's value plus n times the stride. The first lane need not be active.
  bool linear = true;
  std::int64_t stride = 0;
  /// The value is linear only if a test at run time confirms it.
  bool guessed = false;

  static shape varying() { return {.linear = false}; }
  bool uniform() const { return exact() && stride == 0; }
  bool exact() const { return linear && !guessed; }
  bool operator==(const shape&) const = default;
};

/// The inputs of the analysis.
struct shape_sources {
  unsigned width = 1;
  llvm::DenseMap<const Value*, shape> seeds; ///< For arguments and allocas. Those not listed are uniform.
  /// For linear arguments: how many low bits of the first lane's value are zero.
  llvm::DenseMap<const Value*, unsigned> zero_bits;
  bool follows_strides = true; ///< Without this, all that is computed from a linear value is varying.
  bool guesses = true;         ///< Whether a shape may rest on a test at run time.
  /// Which loads from a uniform address give a uniform result. Not all do if the lanes run one after another.
  enum class stable_reads : std::uint8_t { all, plain, invariant } stable = stable_reads::all;
};

class shapes {
public:
  /// The function must be in the form that `linearisation` needs. A shape describes only the lanes that are active
  /// where its value is defined. Lanes that leave a loop at different times meet at its LCSSA phis, which are varying.
  shapes(Function& function, shape_sources sources);

  shape of(const Value* value) const { return m_shapes.lookup(value); }
  /// Whether a terminator can send lanes different ways.
  bool diverges(const Instruction& terminator) const;
  /// Whether the phi's stride is a guess that its incoming values do not all share, so that only its lanes can confirm
  /// it.
  bool is_observed(const llvm::PHINode& phi) const;
  const linearisation& order() const { return m_order; }
  const shape_sources& sources() const { return m_sources; }

private:
  shape of_merge(const llvm::PHINode& phi) const;
  shape of_phi(const llvm::PHINode& phi) const;
  shape of_instruction(const Instruction& instruction) const;
  bool refine();

  shape_sources m_sources;
  linearisation m_order;
  llvm::DenseMap<const Value*, shape> m_shapes;
};

} // namespace falx::lowering::host
