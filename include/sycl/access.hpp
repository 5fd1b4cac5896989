#pragma once

// The enumerations and tags that describe an access to memory, under their SYCL 2020 and SYCL 1.2.1 names.

#include <sycl/detail/hide_macros.inc>

namespace sycl {

enum class access_mode : int { read, write, read_write, discard_write, discard_read_write, atomic };

enum class target : int {
  device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  image,
  host_image,
  image_array,
  global_buffer = device
};

namespace access {

using mode = access_mode;
using sycl::target;

enum class placeholder : int { false_t, true_t };
enum class address_space : int {
  global_space,
  local_space,
  constant_space,
  private_space,
  generic_space,
  ext_intel_global_device_space,
  ext_intel_global_host_space
};
enum class decorated : int { no, yes, legacy };
enum class fence_space : int { local_space, global_space, global_and_local };

} // namespace access

using addrspace = access::address_space;
inline constexpr addrspace addrspace_global = addrspace::global_space;
inline constexpr addrspace addrspace_local = addrspace::local_space;
inline constexpr addrspace addrspace_private = addrspace::private_space;
inline constexpr addrspace addrspace_generic = addrspace::generic_space;

template <access_mode Mode> struct mode_tag_t {
  explicit mode_tag_t() = default;
};

template <access_mode Mode, target Target> struct mode_target_tag_t {
  explicit mode_target_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
