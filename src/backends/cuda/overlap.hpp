#pragma once

// From compute capability 9.0, a kernel can start while the one ahead of it on its stream is ending, and wait for that
// one by itself. CUDA calls this programmatic dependent launch. It takes a microsecond from the gap between the two.

#include "backends/cuda/driver.hpp"
#include "backends/cuda/grid.hpp"
#include "selection/machine.hpp"

#include <string>

namespace falx::backends::cuda {

enum class overlap : std::uint8_t {
  none,
  waits,
  /// It has a prelude, and in a small grid lets the next kernel start at once.
  leads,
};

/// Turns the marks in a kernel's PTX into instructions, if it has any and the device takes them.
overlap enable_overlap(std::string& ptx, const selection::device_description& device);

/// Launches kernels on one stream.
class launcher {
public:
  launcher(CUstream stream, const selection::device_description& device);

  /// The context must be current.
  void launch(CUfunction function, overlap kind, const grid& shape, unsigned local_bytes, void** parameters);

private:
  CUstream m_stream;
  std::uint64_t m_small_grid;
  /// How many kernels in a row, up to the last, have let the next one start at once.
  unsigned m_leaders = 0;
};

} // namespace falx::backends::cuda
