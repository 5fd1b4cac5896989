#pragma once

// A device as plain data. Back ends fill it in, selection decides on it, and information queries report it.

#include "image/aspects.hpp"
#include "image/targets.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace falx::selection {

enum class device_type : std::uint8_t { gpu, cpu, accelerator };

inline constexpr std::array device_types{device_type::gpu, device_type::cpu, device_type::accelerator};

/// From the widest to the narrowest.
enum class affinity_domain : std::uint8_t { numa, l4_cache, l3_cache, l2_cache, l1_cache };

using uuid = std::array<std::uint8_t, 16>;

/// The `level` or `isa_version` of a device in a machine file that does not give it. It meets every code's requirement.
inline constexpr std::uint32_t any_level = std::numeric_limits<std::uint32_t>::max();

/// Sizes are by axis: 0 varies fastest.
struct device_limits {
  std::uint64_t max_group_size = 0;
  std::array<std::uint64_t, 3> max_local_size{};
  std::array<std::uint64_t, 3> max_group_count{};
  std::vector<std::uint32_t> sub_group_sizes;
  std::uint64_t local_memory_bytes = 0;
  bool dedicated_local_memory = false;
  std::uint64_t max_allocation_bytes = 0;
  /// The least alignment to ask of the back end. Its allocations have that at no cost, and kernels' widest loads need
  /// it.
  std::size_t allocation_alignment = 256;
  std::uint64_t max_argument_bytes = 0;
  std::uint64_t cache_bytes = 0;
  std::uint32_t cache_line_bytes = 0;
  std::uint32_t vector_bytes = 0; ///< The native vector's size; 0 on a device whose work-items are scalar.
  std::uint32_t timer_resolution_ns = 1;
  bool error_correction = false;
};

/// What only some drivers tell. Each is 0 where it is unknown, and a back end that knows one also sets its aspect.
struct hardware_details {
  std::uint32_t device_id = 0;
  std::uint32_t memory_clock_mhz = 0;
  std::uint32_t memory_bus_bits = 0;
  std::uint64_t memory_bytes_per_second = 0;
  // These describe Intel's GPUs, whose compute units are called execution units (EUs).
  std::uint32_t eu_simd_width = 0;
  std::uint32_t slices = 0;
  std::uint32_t subslices_per_slice = 0;
  std::uint32_t eus_per_subslice = 0;
  std::uint32_t threads_per_eu = 0;
  std::uint32_t ip_version = 0; ///< The architecture in the top 10 bits, and its release in the next 8.
};

struct device_description {
  std::string name;
  std::string vendor;
  std::uint32_t vendor_id = 0;
  std::string version;
  std::string driver_version;
  std::string backend_version;
  device_type type = device_type::cpu;
  bool integrated = false;
  std::optional<selection::uuid> uuid;
  std::string pci_address; ///< As in "0000:3b:00.0"; empty where unknown.
  std::optional<std::uint32_t> numa_node;
  /// What names it in its vendor's mask, where only discovery can tell. Machine files do not store it.
  std::string mask_entry;
  std::uint64_t memory_bytes = 0;
  std::uint32_t compute_units = 0;
  std::uint32_t clock_mhz = 0;
  image::aspect_mask aspects = 0;
  std::vector<std::string> extensions;
  device_limits limits;
  hardware_details hardware;

  /// The target whose code it runs. That target's descriptor says what the two numbers mean.
  const image::target_descriptor* target = &image::host_target;
  std::uint32_t level = 0;
  std::uint32_t isa_version = 0;
  /// Why it cannot run any code that Falx makes. Empty for a usable device.
  std::string unusable;

  /// Its sub-devices by the next affinity domain. Only a `described_machine` fills this in, since a real back end
  /// splits a device on request.
  std::vector<device_description> parts;
};

} // namespace falx::selection
