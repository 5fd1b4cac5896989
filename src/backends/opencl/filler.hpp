#pragma once

#include "backends/opencl/memory.hpp"

#include <functional>

namespace falx::backends::opencl {

/// Fills memory with a pattern of any size, where the driver knows only aligned powers of two.
struct filler {
  opencl::memory& memory;
  cl_command_queue queue;
  bool driver_can_fill;             ///< The driver fills only memory of the queue's own context.
  std::function<void()> keep_order; ///< Called between two commands of which the second needs the first.

  /// The pattern is not read after the call returns.
  void fill(std::byte* destination, std::span<const std::byte> pattern, std::uint64_t count) const;
};

} // namespace falx::backends::opencl
