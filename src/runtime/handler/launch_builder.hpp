#pragma once

#include "runtime/commands/command.hpp"
#include "runtime/handler/launch_requests.hpp"
#include "runtime/kernels/bundle_impl.hpp"
#include "runtime/scheduler/device_state.hpp"

namespace falx::detail {

/// Gathers what a command group says about its kernel, checks the launch, and builds its command.
class launch_builder {
public:
  explicit launch_builder(device_state& device) : m_device(device) {}

  /// Returns the offset of that much local memory.
  std::size_t reserve_local_memory(std::size_t bytes, std::size_t alignment);
  void note_local_accessor() noexcept { m_captures_local_accessor = true; }
  /// Says that the kernel is hierarchical, and that the user gave its work-groups this local size.
  void set_logical_groups(const launch_geometry& geometry) { m_logical_groups = geometry; }
  bool is_hierarchical() const { return m_logical_groups.has_value(); }
  void leave_group_size_open() noexcept { m_group_size_is_open = true; }
  /// Returns the placeholder for the output's address. It is no valid address, and differs from every other.
  void* add_output(std::size_t bytes, std::size_t zeroed, command_group::output_consumer consume);

  void use_bundle(std::shared_ptr<const bundle_impl> bundle);
  /// Throws if the group uses a bundle, which has its own constants.
  constant_values& own_constants();

  /// Returns the geometry with a local size in place of the automatic one.
  launch_geometry choose_groups(kernel_record& kernel, const launch_geometry& geometry) const;
  /// Takes a hierarchical kernel's geometry, with one thread for each work-group, and returns the one that its code for
  /// this device needs.
  launch_geometry with_item_threads(kernel_record& kernel, launch_geometry geometry) const;
  /// Throws if the device cannot run the launch. Returns the kernel as loaded there, or null if the launch has no
  /// work-items.
  const prepared_kernel* check(kernel_record& kernel, const launch_geometry& geometry) const;
  /// Makes `into` a launch that `check` has allowed. `body` is the kernel's function object.
  void build(command& into, const prepared_kernel& kernel, std::span<const std::byte> body,
             const launch_geometry& geometry) const;
  /// Adds the constants and the outputs, which the group may set until it ends.
  void finish(kernel_launch& launch) {
    if (!launch.kernel->record.constants.empty()) write_constants(launch);
    if (!m_outputs.empty()) launch.outputs = std::exchange(m_outputs, {});
  }

  launch_requests requests;

private:
  std::size_t local_bytes_of(const image::kernel& kernel) const;
  void write_constants(kernel_launch& launch) const;

  device_state& m_device;
  std::size_t m_local_bytes = 0;
  bool m_captures_local_accessor = false;
  bool m_group_size_is_open = false;
  std::optional<launch_geometry> m_logical_groups;
  std::vector<output_request> m_outputs;
  constant_values m_constants;
  std::shared_ptr<const bundle_impl> m_bundle;
};

} // namespace falx::detail
