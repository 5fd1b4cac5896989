#pragma once

#include "backends/backend.hpp"
#include "backends/host/command.hpp"

namespace falx::backends::host {

class kernel final : public loaded_kernel {
public:
  explicit kernel(const kernel_source& source);

  image::host_function function;
  image::kernel_kind kind;
  std::uint32_t argument_bytes;
  std::uint32_t argument_alignment;
  std::uint64_t item_bytes;
};

/// Its payload is the kernel's arguments. It may outlive the `kernel`.
class kernel_command final : public command {
public:
  kernel_command(const kernel& code, const launch& shape);
  void run(std::uint64_t first, std::uint64_t last, std::byte* scratch) const noexcept override;

private:
  image::host_function function_;
  image::host_geometry geometry_{};
  std::size_t item_memory_offset_ = 0;
};

} // namespace falx::backends::host
