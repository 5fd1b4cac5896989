#pragma once

// What the driver is told of an nd_range kernel's launches, as CUDA's `__launch_bounds__` would. It budgets registers
// by that.

#include "backends/cuda/grid.hpp"

#include <string>

namespace falx::backends::cuda {

class launch_bounds {
public:
  launch_bounds(const grid& launch, unsigned multiprocessors);

  /// Whether code made for these bounds will do for the other's launch.
  bool cover(const launch_bounds& other) const {
    return m_block_size == other.m_block_size && (!m_sparse || other.m_sparse);
  }

  /// The kernel's groups have so many dimensions.
  void declare(std::string& ptx, unsigned dimensions) const;

private:
  std::array<unsigned, 3> m_block_size;
  /// All blocks run at once, however many registers they take.
  bool m_sparse;
};

} // namespace falx::backends::cuda
