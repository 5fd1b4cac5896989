#pragma once

#include "backends/cuda/context.hpp"

#include <string_view>

namespace falx::backends::cuda {

/// PTX that the driver has compiled for one GPU.
class module {
public:
  /// `ptx` is followed by a zero byte. A `register_limit` of 0 leaves the choice to the driver.
  module(context& where, std::string_view ptx, unsigned register_limit = 0);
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
