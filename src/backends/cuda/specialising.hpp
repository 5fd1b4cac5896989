#pragma once

// Writes a launch's steady values into a kernel's PTX: its group's size, and the shapes of its local accessors. A CUDA
// program has those as constants, and the driver makes as much of them here.

#include "backends/cuda/grid.hpp"

#include <string>
#include <vector>

namespace falx::backends::cuda {

class steady_places {
public:
  using values = std::vector<std::uint64_t>;

  /// `ptx` must outlive this.
  explicit steady_places(std::string_view ptx);

  values read(const void* arguments, const grid& launch) const;
  bool hold(const values& known, const void* arguments, const grid& launch) const;
  std::string specialise(const values& known) const;

private:
  struct place {
    image::ptx_source source;
    unsigned offset;
    unsigned bytes;
    std::string_view mark;   ///< Within the PTX.
    std::string_view target; ///< The register.

    std::uint64_t read(const void* arguments, const grid& launch) const;
  };

  std::string_view m_ptx;
  std::vector<place> m_places;
};

} // namespace falx::backends::cuda
