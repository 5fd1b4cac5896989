#pragma once

#include "backends/cuda/module.hpp"

#include <cstdint>
#include <mutex>
#include <span>

namespace falx::backends::cuda {

/// Fills memory with a pattern of any size, where the driver knows only patterns of 1, 2 and 4 bytes.
class filler {
public:
  explicit filler(context& where) : m_context(where) {}

  /// The context must be current. The pattern is not read after the call returns.
  void fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count, CUstream stream);

private:
  void fill_by_kernel(CUdeviceptr destination, std::span<const std::byte> unit, std::uint64_t bytes, CUstream stream);

  context& m_context;
  std::mutex m_mutex;
  std::unique_ptr<module> m_module;
  CUfunction m_function = nullptr;
};

} // namespace falx::backends::cuda
