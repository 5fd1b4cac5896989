#include "runtime/handler/launch_builder.hpp"

#include "errors/fail.hpp"
#include "runtime/common/serial.hpp"
#include "runtime/common/sizes.hpp"
#include "runtime/kernels/globals.hpp"
#include "runtime/kernels/launch_checks.hpp"
#include "runtime/kernels/loading.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace falx::detail {

using sycl::errc;

namespace {

/// The threads, by axis, that share out the logical ranges of a hierarchical kernel that was given no size.
std::array<std::size_t, 3> open_group_size(int dimensions, std::size_t most_items) {
  constexpr std::size_t items = 128;
  constexpr std::array<std::size_t, 3> by_dimensions[] = {{items, 1, 1}, {16, 8, 1}, {8, 4, 4}};
  return items <= most_items ? by_dimensions[dimensions - 1] : std::array<std::size_t, 3>{most_items, 1, 1};
}

} // namespace

std::size_t launch_builder::reserve_local_memory(std::size_t bytes, std::size_t alignment) {
  const std::size_t offset = m_local_bytes < SIZE_MAX / 2 ? round_up(m_local_bytes, alignment) : m_local_bytes;
  if (__builtin_add_overflow(offset, bytes, &m_local_bytes)) m_local_bytes = SIZE_MAX;
  return offset;
}

void* launch_builder::add_output(std::size_t bytes, std::size_t zeroed, command_group::output_consumer consume) {
  // This is outside every address space, and as unlikely to equal another argument as any random 64 bits.
  constexpr std::uintptr_t first = 0xB5D3'9E71'6C4A'F280;
  m_outputs.push_back({first + next_odd_serial() * alignof(std::max_align_t), bytes, zeroed, consume});
  return std::bit_cast<void*>(m_outputs.back().placeholder);
}

void launch_builder::use_bundle(std::shared_ptr<const bundle_impl> bundle) {
  if (!m_constants.empty())
    fail(errc::invalid, "a command group that sets specialization constants cannot also use a kernel bundle");
  m_bundle = std::move(bundle);
}

constant_values& launch_builder::own_constants() {
  if (m_bundle)
    fail(errc::invalid, "a command group that uses a kernel bundle has that bundle's specialization constants");
  return m_constants;
}

std::size_t launch_builder::local_bytes_of(const image::kernel& kernel) const {
  return kernel.kind == kernel_kind::nd_range ? m_local_bytes : 0;
}

launch_geometry launch_builder::choose_groups(kernel_record& kernel, const launch_geometry& geometry) const {
  return requests.choose_groups(m_device.device, prepare(kernel, m_device.device), geometry);
}

launch_geometry launch_builder::with_item_threads(kernel_record& kernel, launch_geometry geometry) const {
  const prepared_kernel& prepared = prepare(kernel, m_device.device);
  if (prepared.threads == image::item_threads::none || std::ranges::count(geometry.global_size, 0) != 0)
    return geometry;
  const int dimensions = kernel.description.dimensions;
  const std::size_t most = prepared.loaded->max_group_size;
  if (m_group_size_is_open && prepared.threads == image::item_threads::any_size && !requests.concern(kernel))
    std::ranges::copy(open_group_size(dimensions, most), geometry.local_size);
  else
    std::ranges::copy(m_logical_groups->local_size, geometry.local_size);
  check_group_size(geometry.local_size, dimensions, m_device.device.description.limits, most);
  for (std::size_t axis = 0; axis < 3; ++axis)
    geometry.global_size[axis] =
        checked_product({geometry.global_size[axis], geometry.local_size[axis]}).value_or(SIZE_MAX);
  return geometry;
}

const prepared_kernel* launch_builder::check(kernel_record& kernel, const launch_geometry& geometry) const {
  const image::kernel& described = kernel.description;
  if (m_bundle && !m_bundle->has(kernel))
    fail(errc::kernel_not_supported, "kernel {} is not in the command group's kernel bundle", described.name);
  const prepared_kernel& prepared = prepare(kernel, m_device.device);
  if (m_captures_local_accessor && (described.kind != kernel_kind::nd_range || described.walks_range))
    fail(errc::kernel_argument, "kernel {} captures a local accessor, so it must be launched over an nd_range",
         described.name);
  const bool has_items =
      check_launch({described, prepared.needed, *prepared.loaded, m_device.device.description.limits, geometry,
                    local_bytes_of(described), m_logical_groups ? &*m_logical_groups : nullptr});
  if (has_items && requests.concern(kernel)) [[unlikely]]
    requests.check(m_device.device, prepared, geometry, local_bytes_of(described));
  return has_items ? &prepared : nullptr;
}

void launch_builder::build(command& into, const prepared_kernel& kernel, std::span<const std::byte> body,
                           const launch_geometry& geometry) const {
  const kernel_record& record = kernel.record;
  const std::size_t bytes = std::max<std::size_t>(record.description.argument_bytes, body.size());
  auto& launch = into.emplace<kernel_launch>(kernel, geometry, body, bytes + record.constant_bytes);
  launch.local_bytes = local_bytes_of(record.description);
  if (requests.concern(record)) [[unlikely]]
    requests.apply(m_device.device, launch);
  try {
    for (const bound_variable& global : record.globals) {
      const void* address = global_on(m_device, global.variable, global.bytes);
      std::memcpy(&launch.arguments.bytes()[global.pointer_offset], &address, sizeof address);
    }
  } catch (...) {
    // The command group function may catch this, and the kernel must not then run with a null address.
    into.emplace<no_op>();
    throw;
  }
}

void launch_builder::write_constants(kernel_launch& launch) const {
  const kernel_record& kernel = launch.kernel->record;
  const constant_values& values = m_bundle ? m_bundle->constants : m_constants;
  const auto area = launch.arguments.bytes().last(kernel.constant_bytes);
  for (const bound_variable& constant : kernel.constants)
    std::memcpy(&area[constant.value_offset], values.get(constant.variable), constant.bytes);
}

} // namespace falx::detail
