#include "backends/host/kernel.hpp"

namespace falx::backends::host {
namespace {

/// Ranges are split at multiples of this, which gives each thread whole vectors and whole cache lines, even of bytes.
constexpr std::uint32_t range_granule = 64;

/// Commands outlive their kernels, so the estimates are kept in a hash table here. A collision only spoils a hint.
cost_estimate& cost_of(image::host_function function) {
  constexpr int bits = 12;
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  static constinit std::array<cost_estimate, 1 << bits> estimates;
  return estimates[reinterpret_cast<std::uintptr_t>(function) * golden_ratio >> (64 - bits)];
}

} // namespace

kernel::kernel(const kernel_source& source)
    : function(source.function), kind(source.kernel.kind), argument_bytes(source.kernel.argument_bytes),
      argument_alignment(source.kernel.argument_alignment), item_bytes(source.code.item_bytes) {
  max_group_size = image::host_max_group_size;
  sub_group_size = source.code.sub_group_size;
  static_local_bytes = source.code.static_local_bytes;
  private_bytes = item_bytes;
}

kernel_command::kernel_command(const kernel& code, const launch& shape) : function_(code.function) {
  const bool grouped = code.kind == image::kernel_kind::nd_range;
  std::uint64_t group_size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    geometry_.global_size[axis] = shape.global_size[axis];
    geometry_.local_size[axis] = grouped ? shape.local_size[axis] : 1;
    geometry_.group_count[axis] = grouped ? shape.global_size[axis] / shape.local_size[axis] : shape.global_size[axis];
    units *= geometry_.group_count[axis];
    group_size *= geometry_.local_size[axis];
  }
  granule = grouped ? 1 : range_granule;
  units_may_cooperate = grouped;
  items_per_unit = static_cast<float>(group_size);
  cost = &cost_of(function_);
  geometry_.local_bytes = code.static_local_bytes + shape.local_bytes;
  item_memory_offset_ = __builtin_align_up(geometry_.local_bytes, image::host_memory_alignment);
  scratch_bytes = item_memory_offset_ + code.item_bytes * __builtin_align_up(group_size, image::host_item_granule);
}

void kernel_command::run(std::uint64_t first, std::uint64_t last, std::byte* scratch) const noexcept {
  function_(payload, &geometry_, first, last, scratch, scratch + item_memory_offset_);
}

} // namespace falx::backends::host
