#pragma once

#include "backends/cuda/context.hpp"

#include <string>
#include <string_view>

namespace falx::backends::cuda {

/// PTX that the driver has compiled for one GPU.
class module {
public:
  struct options {
    unsigned register_limit; ///< 0 leaves the choice to the driver.
    bool keep_line_numbers;
    std::string advice; ///< Follows the driver's log, if it refuses the PTX.
  };

  /// `ptx` must be followed by a zero byte. If the driver refuses it, the exception holds the driver's log.
  module(context& where, std::string_view ptx, const options& settings = {});
  module(const module&) = delete;
  module& operator=(const module&) = delete;
  /// Waits for the GPU, which may still be running this code.
  ~module();

  CUfunction function(const char* symbol) const;

private:
  context& m_context;
  CUmodule m_handle = nullptr;
};

} // namespace falx::backends::cuda
