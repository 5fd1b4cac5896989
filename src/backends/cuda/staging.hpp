#pragma once

#include "backends/cuda/context.hpp"

#include <cstdint>
#include <mutex>
#include <vector>

namespace falx::backends::cuda {

/// Large copies between the GPU and plain host memory. The driver moves those through pinned memory with one thread,
/// which cannot keep the bus busy; this does the same with several.
class staging {
public:
  explicit staging(context& where) : m_context(where) {}

  /// Returns false, having done nothing, for a copy that is better left to the driver, or while another thread is using
  /// the buffers. Otherwise it has finished with the host's memory when it returns. The context must be current.
  bool copy(void* destination, const void* source, std::uint64_t bytes, CUstream stream);
  /// Comes before each `copy`, and allocates the buffers once there has been enough to copy. The context must be
  /// current.
  void prepare(const void* destination, const void* source, std::uint64_t bytes);

private:
  struct job;
  struct slot {
    std::byte* memory;
    owned_event idle; ///< Recorded after the GPU's last use of the memory.
  };

  bool make_slots();
  void upload(job& work, slot* pair);
  void download(job& work, slot* pair);

  context& m_context;
  std::atomic<std::uint64_t> m_bytes_seen = 0; ///< Of the copies that were large enough to stage.
  std::mutex m_mutex;
  std::unique_ptr<void, destroy_with<&api::cuMemFreeHost>> m_pinned;
  std::vector<slot> m_slots; ///< Two for each thread.
};

} // namespace falx::backends::cuda
