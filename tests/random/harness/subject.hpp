#pragma once

// What a generated program tells the harness about its kernels.

#include "vocabulary.hpp"

#include <cstddef>
#include <span>

namespace falx::fuzz {

/// The sizes of a launch, in SYCL's order, with unused dimensions first. A range kernel counts as one group.
struct shape {
  std::size_t global[3];
  std::size_t local[3];
  std::size_t offset[3];

  std::size_t items() const { return global[0] * global[1] * global[2]; }
  std::size_t group_items() const { return local[0] * local[1] * local[2]; }
};

enum trait : u8 {
  waits = 1,            ///< The kernel has barriers or group functions.
  sees_sub_groups = 2,  ///< The kernel reports the size of its sub-groups.
  parts_sub_groups = 4, ///< The sub-groups of a group may reach different sub-group operations.
  uses_half = 8,
  fences = 16, ///< It has atomics that are not relaxed, or that have the system's scope.
  locks = 32,  ///< Its work-items may wait for a lock that another of their sub-group holds.
};

/// One kernel to test. An OpenCL device runs only its first shape, the CPU its first three, and a GPU all of them.
struct subject {
  u64 seed;
  void (*submit)(sycl::handler&, const shape&, const arguments&);
  void (*run_reference)(const arguments&);
  std::span<const shape> shapes;
  unsigned traits;
  unsigned required_sub_group_size;
};

/// The generated program defines these. A target is a CPU level, "opencl", "cuda" or "hip".
std::span<const subject> subjects();
std::span<const char* const> built_targets();

template <typename Index> Index last_of(const std::size_t (&values)[3]) {
  Index index;
  for (int each = 0; each < Index::dimensions; ++each) index[each] = values[3 - Index::dimensions + each];
  return index;
}

template <int D> sycl::range<D> range_of(const shape& space) { return last_of<sycl::range<D>>(space.global); }
template <int D> sycl::id<D> offset_of(const shape& space) { return last_of<sycl::id<D>>(space.offset); }
template <int D> sycl::nd_range<D> nd_range_of(const shape& space) {
  return {range_of<D>(space), last_of<sycl::range<D>>(space.local), offset_of<D>(space)};
}

} // namespace falx::fuzz
