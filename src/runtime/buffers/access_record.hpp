#pragma once

#include "runtime/buffers/buffer_impl.hpp"

#include <sycl/detail/accessor_handle.hpp>
#include <sycl/detail/memory_layout.hpp>

namespace falx::detail {

/// What the copies of one accessor share. It does not change.
struct access_record : recycled<access_record> {
  static access_record* of(std::uintptr_t identity) noexcept {
    return reinterpret_cast<access_record*>(identity & ~accessor_handle::placeholder_bit);
  }
  void clear() noexcept;

  /// Returns the address of the first accessed element on a device or, for null, on the host.
  char* address_on(device_state* device) const;
  memory_layout layout_on(device_state* device) const;
  /// Whether it reaches every element of its buffer.
  bool is_whole() const;
  requirement needs_on(device_state* device) const { return {memory.get(), range, device, reads, writes}; }

  std::shared_ptr<storage> memory;
  /// The whole buffer or sub-buffer, even for a ranged accessor.
  byte_range range;
  array_part part{};
  bool reads = false;
  bool writes = false;
  sycl::target target = sycl::target::device;
  sycl::property_list properties;
  sycl::property_list buffer_properties;

  // These are set only for a host accessor, which may outlive every copy of its buffer.
  std::shared_ptr<buffer_impl> buffer;
  std::optional<host_access> access;
};

} // namespace falx::detail
