#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/module.hpp"
#include "backends/cuda/specialising.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

namespace falx::backends::cuda {

/// The driver compiles it at its first launch, and again when the steady values change, until that has happened too
/// often: then it gets code that takes any values.
class kernel final : public loaded_kernel {
public:
  kernel(context& where, const selection::device_description& device, const kernel_source& source);

  /// The context must be current.
  void run(const launch& command, CUstream stream);
  /// On one multiprocessor, for the code that takes any values. The context must be current.
  std::uint64_t resident_blocks(std::uint64_t threads, std::uint64_t local_bytes);
  std::uint64_t query_private_bytes() override;

private:
  struct entry_point {
    std::unique_ptr<module> owner;
    CUfunction function = nullptr;
    std::uint64_t max_threads = 0;
  };

  struct variant {
    steady_places::values values;
    entry_point code;
  };

  entry_point compile(std::string_view ptx, unsigned register_limit) const;
  CUfunction general_function(unsigned threads);
  CUfunction function_for(const void* arguments, const grid& launch);
  std::uint64_t dynamic_shared_bytes(std::uint64_t local_bytes) const {
    return local_bytes + (m_flags.launch_holds_static_memory ? static_local_bytes : 0);
  }

  context& m_context;
  const selection::device_description& m_device;
  std::string_view m_ptx;
  std::string m_symbol;
  image::kernel_kind m_kind;
  image::ptx_flags m_flags;
  steady_places m_steady;

  std::atomic<const variant*> m_latest = nullptr;
  std::mutex m_mutex;
  std::deque<variant> m_variants;
  /// By the limit on registers that large work-groups need; 0 for none.
  std::map<unsigned, entry_point> m_general;
};

} // namespace falx::backends::cuda
