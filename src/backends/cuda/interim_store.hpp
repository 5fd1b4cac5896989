#pragma once

// Interim code is a kernel's general code in a form that loads at once. A first launch runs it while the driver
// compiles that launch's own version in the background. It is the machine code that the program holds, or else PTX that
// was compiled ahead. Neither is used while the driver seems to find everything in its cache.

#include "backends/backend.hpp"
#include "backends/cuda/compilation.hpp"
#include "image/ptx_abi.hpp"

#include <map>
#include <mutex>

namespace falx::backends::cuda {

/// Where a kernel stands among those of the program.
struct kernel_origin {
  const image::kernel* kernel;
  decltype(kernel_source::for_each_other) for_each_other;
};

/// Serves one GPU. Any thread may call any member.
class interim_store {
public:
  enum class cache : std::uint8_t { unknown, warm, cold };

  interim_store(context& where, const selection::device_description& device) : m_context(where), m_device(device) {}

  cache state_of_cache() const { return m_cache; }
  void note_hit();
  /// Notes that the driver had to compile a kernel, and starts to compile those that follow it in the program.
  void note_miss(const kernel_origin& origin);
  /// Notes that the driver does not take the program's machine code, so that those kernels are compiled ahead too.
  void note_refusal() { m_takes_machine_code = false; }
  bool takes_machine_code() const { return m_takes_machine_code; }

  /// Returns the module as compiled ahead, and waits for that if it is under way. Returns null if it has not been
  /// started, and then it never will be.
  std::shared_ptr<compiled_ptx> take(std::string_view module);

private:
  /// Returns whether it started to compile the module.
  bool compile_ahead(std::string_view module, const image::ptx_flags& flags);

  context& m_context;
  const selection::device_description& m_device;
  std::atomic<cache> m_cache = cache::unknown;
  std::atomic<bool> m_takes_machine_code = true;
  std::mutex m_mutex;
  /// By the address of the module's text. Null for one that has been taken.
  std::map<const char*, std::shared_ptr<compilation>> m_ahead;
  std::size_t m_ahead_bytes = 0;
};

} // namespace falx::backends::cuda
