#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/module.hpp"
#include "image/ptx_abi.hpp"

namespace falx::backends::cuda {

class kernel final : public loaded_kernel {
public:
  /// The context must be current, here and in `run`.
  kernel(module_cache& modules, const selection::device_description& device, const kernel_source& source);

  void run(const launch& command, CUstream stream);

private:
  struct entry_point {
    std::shared_ptr<const module> owner;
    CUfunction function = nullptr;
    std::uint64_t max_threads = 0;
  };

  entry_point load(unsigned register_limit) const;
  CUfunction function_for(std::uint64_t threads);

  module_cache& m_modules;
  const selection::device_description& m_device;
  std::string_view m_ptx;
  std::string m_symbol;
  image::kernel_kind m_kind;
  image::ptx_flags m_flags;
  entry_point m_usual;
  /// Compiled again with fewer registers, for work-groups too large for the usual code. By that limit.
  std::map<unsigned, entry_point> m_frugal;
  std::mutex m_frugal_mutex;
};

} // namespace falx::backends::cuda
