#pragma once

#include "backends/cuda/module.hpp"

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>

namespace falx::backends::cuda {

/// One fill, and how it is to be done. It borrows the pattern.
struct fill_plan {
  enum class method : std::uint8_t { memset, kernel, copies };

  fill_plan(void* start, std::span<const std::byte> pattern, std::uint64_t count);

  /// Whether the driver may block until the stream's earlier work has finished. The context must be current.
  bool waits_for_stream() const;

  void* destination;
  std::span<const std::byte> unit; ///< The shortest run of bytes that the pattern repeats.
  std::uint64_t bytes;
  method how;
};

/// Fills memory with a pattern of any size, where the driver knows only patterns of 1, 2 and 4 bytes. The context must
/// be current for each call.
class filler {
public:
  explicit filler(context& where) : m_context(where) {}

  /// Whether `load_kernel` must be called first.
  bool lacks_kernel_for(const fill_plan& plan) const { return plan.how == fill_plan::method::kernel && !m_function; }
  void load_kernel();
  /// The pattern is not read after the call returns, not even by the replay of a stream that is being captured.
  void fill(const fill_plan& plan, CUstream stream, bool capturing);

private:
  void fill_by_kernel(const fill_plan& plan, CUstream stream);

  context& m_context;
  std::mutex m_mutex;
  std::unique_ptr<module> m_module;
  std::atomic<CUfunction> m_function = nullptr;
};

} // namespace falx::backends::cuda
