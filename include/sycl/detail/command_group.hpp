#pragma once

// The headers' interface to the command group that a handler records. libfalx owns the object, which lives until
// `submit` returns.

#include <sycl/detail/export.hpp>
#include <sycl/detail/kernel_entry.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace sycl {
class handler;
}

namespace falx::detail {

/// The sizes of a launch, indexed by axis. Axis 0 varies fastest, and is the last SYCL dimension. A global size of 0
/// runs nothing.
struct launch_geometry {
  std::size_t global_size[3] = {1, 1, 1};
  std::size_t local_size[3] = {1, 1, 1}; ///< Only for nd_range kernels.
};

/// A local size that asks the runtime to choose one. No device allows it, and no slip in arithmetic is likely to give
/// it.
inline constexpr std::size_t automatic_size = SIZE_MAX / 3;

/// The limits of the device that the command group is submitted to.
struct launch_limits {
  std::size_t compute_units;
  std::size_t max_group_size;
  std::size_t local_memory_bytes;
  bool is_cpu;
};

/// Scratch memory begins with this many bytes of zeros, which the kernel must leave as it found them.
inline constexpr std::size_t scratch_counter_bytes = 256;

class FALX_EXPORT command_group {
public:
  command_group(const command_group&) = delete;
  command_group& operator=(const command_group&) = delete;

  launch_limits limits() const;

  /// The largest work-group that the device can run this kernel with.
  template <typename Name, typename Body> std::size_t max_group_size() {
    return max_group_size(detail::declare_kernel<Name, Body>());
  }

  /// Reserves local memory for the kernel, and returns its offset from `__falx_local_memory()`. The alignment is at
  /// most 128.
  std::size_t reserve_local_memory(std::size_t bytes, std::size_t alignment);

  // These pass on the properties of the kernel that is about to be set.
  void reserve_group_scratch(std::size_t bytes);
  /// All the work-groups must run at once.
  void require_root_sync();
  /// Throws unless the device has the guarantee. The arguments are the numbers of the extension's enumerators.
  void require_progress(int scope, int among, int guarantee);
  /// Limits the work-group size that the runtime may choose: on one axis, or in all if `axis` is 3.
  void limit_automatic_size(int axis, std::size_t most);

  /// Says that the user gave a hierarchical kernel no work-group size, so the runtime may choose one other than 1.
  void leave_group_size_open();

  /// Returns the geometry with the runtime's choice in place of its automatic local size.
  template <typename Name, typename Body> launch_geometry choose_groups(const launch_geometry& geometry) {
    return choose_groups(detail::declare_kernel<Name, Body>(), geometry);
  }

  /// Sets a kernel as the command group's action. Throws if the device cannot run it with this geometry.
  template <typename Name, typename Body> void launch(const Body& body, const launch_geometry& geometry) {
    if constexpr (std::is_trivially_copyable_v<Body>) {
      set_kernel(detail::declare_kernel<Name, Body>(), std::addressof(body), sizeof(Body), geometry);
    } else {
      const capture scope(*this);
      const Body bound(body);
      set_kernel(detail::declare_kernel<Name, Body>(), std::addressof(bound), sizeof(Body), geometry);
    }
  }

  /// Launches a kernel that needs scratch memory. `pointer` is a member of `body`. In the kernel it points to device
  /// memory that only this launch uses, aligned to 256: `scratch_counter_bytes` of zeros, then `bytes` uninitialised
  /// bytes.
  template <typename Name, typename Body>
  void launch(const Body& body, const launch_geometry& geometry, void* const& pointer, std::size_t bytes) {
    launch<Name>(body, geometry);
    const auto offset = reinterpret_cast<const char*>(&pointer) - reinterpret_cast<const char*>(std::addressof(body));
    set_scratch(static_cast<std::size_t>(offset), bytes);
  }

  /// Hints that this is the variable of one of the kernel's reductions, which the host is likely to read.
  void expect_host_read(const void* pointer);
  /// Hints that the kernel runs for a long time and finishes by writing a result to this address.
  void expect_result(const void* pointer);

  /// Allocates device memory for the kernel's output, with the first `zeroed` bytes set to zero. After the kernel ends,
  /// and before its event completes, `consume` is called on a host thread with a copy of that memory.
  using output_consumer = void (*)(const void* copy, std::size_t bytes);
  void* attach_output(std::size_t bytes, std::size_t zeroed, output_consumer consume);

  /// While a `capture` exists, each accessor that this thread copies is bound to the group: the copy gets the address
  /// that the group's device uses.
  class FALX_EXPORT capture {
  public:
    explicit capture(command_group& group) noexcept;
    capture(const capture&) = delete;
    capture& operator=(const capture&) = delete;
    ~capture();
  };

protected:
  command_group() = default;
  ~command_group() = default;

private:
  std::size_t max_group_size(kernel_slot& slot);
  launch_geometry choose_groups(kernel_slot& slot, const launch_geometry& geometry);
  void set_kernel(kernel_slot& slot, const void* body, std::size_t bytes, const launch_geometry& geometry);
  void set_scratch(std::size_t pointer_offset, std::size_t bytes);
};

FALX_EXPORT command_group& commands_of(sycl::handler& handler) noexcept;

} // namespace falx::detail
