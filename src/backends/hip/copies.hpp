#pragma once

// How copies, fills and hints become HIP's calls. The GPU must be current.

#include "backends/common/boxes.hpp"
#include "backends/hip/calls.hpp"

namespace falx::backends::hip {

/// Whether HIP may hold the caller until the stream's earlier work has finished, as it does for plain host memory.
bool waits_for_stream(const transfer& box);
void copy_box(const transfer& box, hipStream_t stream);

/// One fill, and how it is to be done. It borrows the pattern.
class fill_plan {
public:
  fill_plan(void* start, std::span<const std::byte> pattern, std::uint64_t count, bool capturing);

  bool waits_for_stream() const { return m_how == method::uploaded_unit; }
  /// The pattern is not read after the call returns.
  void run(hipStream_t stream) const;

private:
  /// The last two write the first unit, and then double it with copies.
  enum class method : std::uint8_t { memset, unit_by_value, uploaded_unit };

  method choose(bool capturing) const;

  void* m_destination;
  std::span<const std::byte> m_unit;
  std::uint64_t m_bytes;
  method m_how;
};

// Each hint does nothing for memory or a GPU that takes none.
void prefetch_to(const context& gpu, const void* memory, std::uint64_t bytes, hipStream_t stream);
/// `advice` is a hipMemoryAdvise, or 0 to withdraw all. Any other is ignored.
void advise_for(const context& gpu, const void* memory, std::uint64_t bytes, int advice);

} // namespace falx::backends::hip
