#pragma once

// Copies a kernel's input record (image/ptx_abi.hpp) from host memory to the GPU. Only the first-level cache holds host
// memory, and each acquire empties that cache. Every warp of such a kernel would otherwise read the record over the
// bus.

#include "backends/backend.hpp"
#include "backends/cuda/context.hpp"
#include "image/ptx_abi.hpp"

#include <vector>

namespace falx::backends::cuda {

/// Holds the copy for one stream, whose order keeps each kernel from seeing the next one's.
class input_record_buffer {
public:
  /// Whether the launch has a record and is large enough to gain. Only such a launch may be redirected.
  static bool may_redirect(const launch& command, image::ptx_input_record record);
  /// Gives the stream a copy of the record, and returns arguments that point to it, which are valid until the next
  /// call. Returns the command's own arguments, having done nothing, unless its record is in host memory.
  const void* redirect(const launch& command, std::size_t argument_bytes, image::ptx_input_record record,
                       CUstream stream);

private:
  struct free_device_memory {
    void operator()(std::byte* memory) const noexcept;
  };

  bool reserve();

  std::unique_ptr<std::byte, free_device_memory> m_memory;
  std::vector<std::byte> m_arguments;
};

} // namespace falx::backends::cuda
