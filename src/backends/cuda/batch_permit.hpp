#pragma once

// A program that also calls CUDA itself may expect a launch to be in the driver's hands when `submit` returns, as when
// it then calls `cudaDeviceSynchronize`. So no launch is collected for a GPU once there is a sign of such calls. Nor is
// a module loaded behind its back, since that would wait for kernels that Falx does not know of.

#include "backends/cuda/context.hpp"

#include <mutex>
#include <vector>

namespace falx::backends::cuda {

class batching_launcher;

/// Serves one GPU. Any thread may call any member.
class batch_permit {
public:
  explicit batch_permit(const context& where) : m_context(where) {}

  /// It takes no lock, and writes nothing.
  bool holds() const { return m_holds.load(std::memory_order_relaxed); }
  /// Looks for the signs that nobody reports: a context that something else had opened, and NVIDIA's libraries in the
  /// process. Returns whether the permit still holds.
  bool renew();
  /// For when the program takes or gives a native object. All launches collected so far have then reached the driver.
  void revoke();

  // A launcher is flushed by `revoke` between these.
  void add(batching_launcher& launcher);
  void remove(batching_launcher& launcher);

private:
  const context& m_context;
  std::atomic<bool> m_holds = true;
  std::atomic<bool> m_is_revoked = false;
  std::atomic<std::uint64_t> m_loads_seen = 0; ///< The dynamic linker's count of them, at the last search.
  std::mutex m_mutex;
  std::vector<batching_launcher*> m_launchers;
};

} // namespace falx::backends::cuda
