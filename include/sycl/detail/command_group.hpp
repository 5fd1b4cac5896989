#pragma once

// What a handler records, as the rest of the headers see it. The object lives in libfalx, for the length of a `submit`.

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

/// By axis: 0 varies fastest, and is the last SYCL dimension. A global size of 0 runs nothing.
struct launch_geometry {
  std::size_t global_size[3] = {1, 1, 1};
  std::size_t local_size[3] = {1, 1, 1}; ///< Only for nd_range kernels.
};

/// Of the device that the command group is for.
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
    return max_group_size(declare_kernel<Name, Body>());
  }

  /// Returns the offset from `__falx_local_memory()`. The alignment is at most 128.
  std::size_t reserve_local_memory(std::size_t bytes, std::size_t alignment);

  /// Makes a kernel the group's one action. Throws if the device cannot run it with this geometry.
  template <typename Name, typename Body> void launch(const Body& body, const launch_geometry& geometry) {
    if constexpr (std::is_trivially_copyable_v<Body>) {
      set_kernel(declare_kernel<Name, Body>(), std::addressof(body), sizeof(Body), geometry);
    } else {
      const capture scope(*this);
      const Body bound(body);
      set_kernel(declare_kernel<Name, Body>(), std::addressof(bound), sizeof(Body), geometry);
    }
  }

  /// As above. `pointer`, a part of `body`, then leads to device memory that only this launch uses, aligned to 256:
  /// `scratch_counter_bytes` of zeros, and after them `bytes` of anything.
  template <typename Name, typename Body>
  void launch(const Body& body, const launch_geometry& geometry, void* const& pointer, std::size_t bytes) {
    launch<Name>(body, geometry);
    const auto offset = reinterpret_cast<const char*>(&pointer) - reinterpret_cast<const char*>(std::addressof(body));
    set_scratch(static_cast<std::size_t>(offset), bytes);
  }

  /// A hint that the group's kernel, which is a long one, ends by writing here.
  void expect_result(const void* pointer);

  /// Device memory for the group's kernel, whose first `zeroed` bytes start as zeros. After the kernel, and before its
  /// event completes, `consume` gets a copy of it on a host thread.
  using output_consumer = void (*)(const void* copy, std::size_t bytes);
  void* attach_output(std::size_t bytes, std::size_t zeroed, output_consumer consume);

  /// While one lives, the accessors that this thread copies take their addresses from the group.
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
  void set_kernel(kernel_slot& slot, const void* body, std::size_t bytes, const launch_geometry& geometry);
  void set_scratch(std::size_t pointer_offset, std::size_t bytes);
};

FALX_EXPORT command_group& commands_of(sycl::handler& handler) noexcept;

} // namespace falx::detail
