#pragma once

#include "backends/opencl/facts.hpp"
#include "backends/opencl/memory.hpp"

#include <atomic>
#include <mutex>

namespace falx::backends::opencl {

/// The one context of a platform's usable devices, opened when first needed. OpenCL shares memory and events only
/// within a context, and cannot add a device to one later. Intel's GPU driver accepts a tile only in a context that was
/// created with it, so the tiles are included from the start.
class platform_context {
public:
  explicit platform_context(cl_platform_id platform) : m_platform(platform) {}

  /// Adds a device to the context. Call this only during discovery.
  void include(cl_device_id device, const device_facts& facts);

  cl_platform_id id() const { return m_platform; }
  cl_context get() { return open().context.get(); }
  opencl::memory& memory() { return *open().memory; }
  /// Creates a separate context, for a sub-device that the driver does not accept in this one.
  owned_context open_for(std::span<const cl_device_id> devices) const;

  /// Whether it has several of Intel's cards, of which none may touch another's memory, even in a copy.
  bool has_separate_cards() const;
  /// Returns the first device of the card that has this device or tile. It is null for null.
  cl_device_id card_of(cl_device_id device);

private:
  struct member {
    cl_device_id id;
    cl_device_id card;
    std::string pci_address;
    bool has_tiles = false;
  };

  struct opened {
    std::vector<owned_device> tiles;
    std::vector<member> members; ///< The listed devices, and their tiles.
    owned_context context;
    std::unique_ptr<opencl::memory> memory;
  };

  void add_tiles();
  opened& open();

  cl_platform_id m_platform;
  std::vector<member> m_listed;
  memory_traits m_traits;
  std::mutex m_mutex;
  opened m_opened;
  std::atomic<bool> m_is_open = false; ///< Lets launches read `m_opened` without the lock.
};

/// Calls `clCreateSubDevices`. `properties` ends with 0.
std::vector<owned_device> make_sub_devices(cl_device_id whole, const cl_device_partition_property* properties);

/// Creates an in-order queue with profiling enabled.
owned_queue make_queue(cl_context context, cl_device_id device);

owned_context retain(cl_context context);

} // namespace falx::backends::opencl
