#pragma once

// The GPU's form of an algorithm: many tiles, each held in one work-group's registers and local memory.
//
// A tile's kernel names no sub-group size, so that one instantiation serves every GPU. It gets a warp of 32 on
// NVIDIA's, a wavefront of 32 or 64 on AMD's, and 16 on Intel's, and must be right for each.

#include <falx/algorithms/detail/device_work.hpp>
#include <falx/algorithms/detail/tile_lanes.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>

namespace falx::detail {

// Tiles are left out of CPU code, since they are slow to build. A test keeps them, and turns them on and off, to check
// them without a GPU.
#ifdef FALX_DETAIL_TILES_ON_HOST
inline constexpr bool cpu_code_has_tiles = true;
inline bool host_uses_tiles = false;
#else
inline constexpr bool cpu_code_has_tiles = false;
inline constexpr bool host_uses_tiles = false;
#endif

// A test defines this to run the tiles in sub-groups of another size than its device's usual one.
#ifdef FALX_DETAIL_TILE_LANES
#define FALX_TILE_ATTRIBUTES(items) sycl::reqd_work_group_size(items), sycl::reqd_sub_group_size(FALX_DETAIL_TILE_LANES)
inline constexpr std::uint32_t forced_tile_lanes = FALX_DETAIL_TILE_LANES;
#else
#define FALX_TILE_ATTRIBUTES(items) sycl::reqd_work_group_size(items)
inline constexpr std::uint32_t forced_tile_lanes = 0;
#endif

inline constexpr std::uint32_t max_tile_items = 512;
inline constexpr std::size_t max_tile_bytes = 48 * 1024;
/// Larger elements would not fit a tile's local memory.
template <typename T> inline constexpr bool fits_tiles_v = sizeof(T) <= 128;

inline bool suits_tiles(device_work& work) {
  namespace info = sycl::info::device;
  const sycl::device device = work.queue().get_device();
  // The checker's device says that it is a GPU too, but it runs the CPU's code.
  if ((!device.is_gpu() || device.is_cpu()) && !host_uses_tiles) return false;
  const auto widths = device.get_info<info::sub_group_sizes>();
  return std::any_of(widths.begin(), widths.end(), [](std::size_t width) { return width >= min_tile_lanes; }) &&
         device.get_info<info::max_work_group_size>() >= max_tile_items &&
         device.get_info<info::local_mem_size>() >= max_tile_bytes && device.has(sycl::aspect::atomic64);
}

/// A size that the sub-groups of a tile are known to reach on a device that suits tiles. An OpenCL driver lists several
/// sizes only if it lets the back end choose, and the back end then gives 16 to a kernel that fixes its work-group.
inline std::uint32_t least_tile_lanes(const sycl::device& device) {
  if (forced_tile_lanes != 0) return forced_tile_lanes;
  if (device.get_backend() != sycl::backend::opencl) return usual_tile_lanes;
  const auto widths = device.get_info<sycl::info::device::sub_group_sizes>();
  return widths.size() > 1 && std::count(widths.begin(), widths.end(), min_tile_lanes) != 0 ? min_tile_lanes : 1;
}

/// How many elements each work-item holds: about `bytes`, and odd, so that rows in local memory start in different
/// banks.
constexpr std::uint32_t elements_for_each_item(std::size_t bytes, std::size_t element_bytes) noexcept {
  const std::size_t count = bytes / std::max<std::size_t>(element_bytes, 4);
  return static_cast<std::uint32_t>(count <= 1 ? 1 : (count - 1) | 1);
}

/// Calls `function(k)` for each k below `Count`, unrolled, so that an array indexed by k stays in registers.
template <typename F, std::uint32_t... K> void unrolled(const F& function, std::integer_sequence<std::uint32_t, K...>) {
  (function(K), ...);
}
template <std::uint32_t Count, typename F> void unrolled(const F& function) {
  detail::unrolled(function, std::make_integer_sequence<std::uint32_t, Count>());
}

/// An array whose elements need no default constructor.
template <typename T, std::size_t Count> class registers {
public:
  T& operator[](std::size_t index) noexcept { return reinterpret_cast<T*>(bytes_)[index]; }

private:
  alignas(T) unsigned char bytes_[sizeof(T) * Count];
};

/// Fills `values[k]` from `load(first + k * stride)`, with every load in flight at once. An offset from `count` on is
/// read as the last one before it. `Size` is the count of a whole tile.
template <std::uint32_t Size, typename T, std::size_t Count, typename Load>
void load_tile(registers<T, Count>& values, std::uint32_t first, std::uint32_t stride, std::uint32_t count,
               const Load& load) {
  if (count == Size) {
    detail::unrolled<Count>([&](std::uint32_t k) { values[k] = load(std::size_t{first} + k * stride); });
  } else {
    detail::unrolled<Count>([&](std::uint32_t k) { values[k] = load(std::min(first + k * stride, count - 1)); });
  }
}

/// Calls `visit(first + k * stride)` for each k below `Count`, where that is below `count`.
template <std::uint32_t Size, std::uint32_t Count, typename Visit>
void visit_tile(std::uint32_t first, std::uint32_t stride, std::uint32_t count, const Visit& visit) {
  if (count == Size) {
    detail::unrolled<Count>([&](std::uint32_t k) { visit(std::size_t{first} + k * stride); });
  } else {
    for (std::uint32_t k = 0; k < Count && first + k * stride < count; ++k) visit(first + k * stride);
  }
}

/// How many of `elements` lie in the tile that starts at `begin`.
template <std::uint32_t Size> std::uint32_t tile_count(std::size_t begin, std::size_t elements) noexcept {
  return static_cast<std::uint32_t>(std::min<std::size_t>(elements - begin, Size));
}

template <typename T>
using device_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;
template <typename T>
using local_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;

/// Assigns tile numbers in the order in which groups start. SYCL does not guarantee progress for a group that has not
/// started, so waiting for an earlier tile is safe only with this numbering.
template <typename Counter> Counter take_tile_number(sycl::group<1> group, Counter& counter) {
  return sycl::group_broadcast(group, group.leader() ? device_atomic<Counter>(counter).fetch_add(1) : Counter{0});
}

template <std::uint32_t Items, typename F> struct tile_kernel {
  static_assert(Items % max_tile_lanes == 0 && Items <= max_tile_items);

  template <typename... Reducers>
  [[FALX_TILE_ATTRIBUTES(Items)]] void operator()(sycl::nd_item<1> item, Reducers&... reducers) const {
    if (cpu_code_has_tiles || !__falx_is_cpu()) function(item, reducers...);
  }

  F function;
};

#undef FALX_TILE_ATTRIBUTES

/// Calls `function(nd_item, reducers...)` in `groups` work-groups of `Items` work-items.
template <std::uint32_t Items, typename F, typename... Reductions>
void for_each_tile(device_work& work, std::size_t groups, const F& function, const Reductions&... reductions) {
  work.submit([&](sycl::handler& cgh) {
    cgh.parallel_for(sycl::nd_range<1>(groups * Items, Items), reductions..., tile_kernel<Items, F>{function});
  });
}

/// Calls `function(nd_item)` likewise, with `words` 32-bit words of local memory at `__falx_local_memory()`.
template <std::uint32_t Items, typename F>
void for_each_tile_with_memory(device_work& work, std::size_t groups, std::size_t words, const F& function) {
  work.submit([&](sycl::handler& cgh) {
    if (words != 0) static_cast<void>(sycl::local_accessor<std::uint32_t>(words, cgh));
    cgh.parallel_for(sycl::nd_range<1>(groups * Items, Items), tile_kernel<Items, F>{function});
  });
}

} // namespace falx::detail
