#pragma once

// Launch bounds tell the driver how an nd_range kernel will be launched, as CUDA's `__launch_bounds__` does. The driver
// uses them to decide how many registers each thread gets.

#include "backends/cuda/grid.hpp"

#include <string>

namespace falx::backends::cuda {

class launch_bounds {
public:
  launch_bounds(const grid& launch, unsigned multiprocessors);

  /// Whether code that was compiled for these bounds suits a launch that has the other's.
  bool cover(const launch_bounds& other) const {
    return m_block_size == other.m_block_size && (!m_sparse || other.m_sparse);
  }

  /// The PTX directive that states the block's size, as a line, for a kernel whose groups have so many dimensions.
  std::string size_directive(unsigned dimensions) const;
  /// The PTX directive that lets a sparse grid use all registers, as a line. It is empty for any other grid.
  std::string occupancy_directive() const;

private:
  std::array<unsigned, 3> m_block_size;
  /// The grid is so small that all its blocks run at once, however many registers they take.
  bool m_sparse;
};

} // namespace falx::backends::cuda
