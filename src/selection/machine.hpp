#pragma once

// A machine as plain data: what the back ends discover, what selection decides on, and what info queries report.

#include "image/table.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace falx::selection {

/// In listing order. The last two are known names that have no devices.
enum class backend_id : std::uint8_t { cuda, host, opencl, level_zero, hip };

/// The back ends that can have devices.
inline constexpr std::array real_backends{backend_id::cuda, backend_id::host, backend_id::opencl};

enum class device_type : std::uint8_t { gpu, cpu, accelerator };

inline constexpr std::array device_types{device_type::gpu, device_type::cpu, device_type::accelerator};

/// From the widest to the narrowest.
enum class affinity_domain : std::uint8_t { numa, l4_cache, l3_cache, l2_cache, l1_cache };

using uuid = std::array<std::uint8_t, 16>;

inline constexpr std::uint32_t nvidia_vendor_id = 0x10de;

/// Sizes are by axis: 0 varies fastest.
struct device_limits {
  std::uint64_t max_group_size = 0;
  std::array<std::uint64_t, 3> max_local_size{};
  std::array<std::uint64_t, 3> max_group_count{};
  std::vector<std::uint32_t> sub_group_sizes;
  std::uint64_t local_memory_bytes = 0;
  bool dedicated_local_memory = false;
  std::uint64_t max_allocation_bytes = 0;
  std::uint64_t max_argument_bytes = 0;
  std::uint64_t cache_bytes = 0;
  std::uint32_t cache_line_bytes = 0;
  std::uint32_t vector_bytes = 0; ///< The native vector's size; 0 on a device whose work-items are scalar.
  std::uint32_t timer_resolution_ns = 1;
  bool error_correction = false;
};

struct device_description {
  std::string name;
  std::string vendor;
  std::uint32_t vendor_id = 0;
  std::string version;
  std::string driver_version;
  device_type type = device_type::cpu;
  bool integrated = false;
  std::optional<selection::uuid> uuid;
  std::string pci_address; ///< As in "0000:3b:00.0"; empty where unknown.
  std::optional<std::uint32_t> numa_node;
  std::uint64_t memory_bytes = 0;
  std::uint32_t compute_units = 0;
  std::uint32_t clock_mhz = 0;
  image::aspect_mask aspects = 0;
  std::vector<std::string> extensions;
  device_limits limits;

  /// It runs an `image::code` of this target whose `level` and `isa_version` are no higher than these.
  image::target target = image::target::host;
  std::uint32_t level = 0;
  std::uint32_t isa_version = 0;
  /// Why it can take no code that Falx makes; empty where it can.
  std::string unusable;

  /// Its sub-devices by the next affinity domain. Only a described machine fills this: a back end splits when asked.
  std::vector<device_description> parts;
};

struct platform_description {
  std::string name;
  std::string vendor;
  std::string version;
  std::vector<std::string> extensions;
  std::vector<device_description> devices;
};

/// A driver that is missing or broken.
struct driver_problem {
  std::string what;
  std::string remedy;
  bool hardware_present = false; ///< A GPU is there that this keeps from use.
};

struct backend_description {
  backend_id id = backend_id::host;
  std::vector<platform_description> platforms;
  std::vector<driver_problem> problems;
  /// The vendor's masks in force, which the driver has applied: "CUDA_VISIBLE_DEVICES=1,2".
  std::vector<std::string> vendor_masks;
};

/// A machine, read only as far as a decision needs, since loading a driver is slow. The same question always gets the
/// same answer, which lives as long as the machine.
class machine {
public:
  virtual ~machine() = default;
  virtual const backend_description& backend(backend_id id) = 0;
  /// The sub-devices of one of its devices, by the next affinity domain; none where it does not split.
  virtual std::vector<const device_description*> parts(const device_description& whole) = 0;
};

/// A machine that is all data: one from a file, or from a test.
class described_machine final : public machine {
public:
  const backend_description& backend(backend_id id) override { return backends.at(static_cast<std::size_t>(id)); }
  std::vector<const device_description*> parts(const device_description& whole) override {
    std::vector<const device_description*> found;
    for (const device_description& part : whole.parts) found.push_back(&part);
    return found;
  }

  std::array<backend_description, real_backends.size()> backends{
      {{.id = backend_id::cuda}, {.id = backend_id::host}, {.id = backend_id::opencl}}};
};

} // namespace falx::selection
