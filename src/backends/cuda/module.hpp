#pragma once

#include "backends/cuda/context.hpp"

#include <map>
#include <mutex>

namespace falx::backends::cuda {

/// PTX that the driver has compiled for one GPU.
class module {
public:
  /// `ptx` is followed by a zero byte. A `register_limit` of 0 leaves the choice to the driver.
  module(context& where, std::string_view ptx, unsigned register_limit);
  module(const module&) = delete;
  module& operator=(const module&) = delete;
  /// Waits for the GPU, which may still be running this code.
  ~module();

  CUfunction function(const char* symbol) const;

private:
  context& m_context;
  CUmodule m_handle = nullptr;
};

/// Shares one GPU's modules among their kernels. A module is unloaded when its last user lets go.
class module_cache {
public:
  explicit module_cache(context& where) : m_context(where) {}

  /// A text is known by its address, and must outlive the result.
  std::shared_ptr<const module> load(std::string_view ptx, unsigned register_limit = 0);

private:
  context& m_context;
  std::mutex m_mutex;
  std::map<std::pair<const char*, unsigned>, std::weak_ptr<const module>> m_modules;
};

} // namespace falx::backends::cuda
