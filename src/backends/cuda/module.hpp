#pragma once

#include "backends/cuda/context.hpp"

#include <string>
#include <string_view>

namespace falx::backends::cuda {

class compiled_ptx;

/// Code that the driver has loaded for one GPU. Making one, and finding its function, wait for every running kernel.
class module {
public:
  struct options {
    unsigned register_limit; ///< 0 leaves the choice to the driver.
    bool keep_line_numbers;
    std::string advice; ///< Follows the driver's log, if it refuses the PTX.
  };

  /// `ptx` must be followed by a zero byte. If the driver refuses it, the exception holds the driver's log.
  module(context& where, std::string_view ptx, const options& settings = {});
  module(context& where, std::shared_ptr<compiled_ptx> code) :m_context(where), m_compiled(std::move(code)) {}
  /// Returns null if the driver refuses the code, as it does one for another GPU or from a newer toolkit.
  static std::unique_ptr<module> from_machine_code(context& where, std::string_view code);
  module(const module&) = delete;
  module& operator=(const module&) = delete;
  /// Waits for the GPU, which may still be running this code.
  ~module();

  CUfunction function(const char* symbol) const;
  /// How many modules the process has destroyed. After each, a new function may have the handle of an old one.
  static std::uint64_t unload_count();

private:
  context& m_context;
  // One of these is null.
  CUmodule m_handle = nullptr;
  std::shared_ptr<compiled_ptx> m_compiled;
};

/// PTX that the driver has compiled, but not loaded. Unlike the making of a module, that holds up no other call and may
/// run on many threads at once. Both use the same cache.
class compiled_ptx {
public:
  /// Whether the driver can compile without loading. That takes CUDA 12, and lazy loading, which is the default from
  /// 12.2.
  static bool is_supported();

  /// As for a module.
  compiled_ptx(context& where, std::string_view ptx, const module::options& settings);

  /// Loads the code into the current context.
  CUfunction function(const char* symbol) const;

private:
  std::unique_ptr<CUlib_st, destroy_with<&api::cuLibraryUnload>> m_library;
};

} // namespace falx::backends::cuda
