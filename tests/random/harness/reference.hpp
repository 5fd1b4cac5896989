#pragma once

// A program holds each kernel's text twice. Inside `reference`, the name `sycl` refers to this file's namespace, whose
// items and group functions use the host loop. Value types, maths and atomics are the real ones, as the host runs them.

#include "host_loop.hpp"

#include <algorithm>

// The reference is not optimised, because that would take as long as building the kernels. But Clang contracts
// expressions in such functions even under -ffp-contract=off, which changes results if the host has FMA.
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
#define FALX_BEGIN_REFERENCE
#else
#define FALX_BEGIN_REFERENCE _Pragma("clang optimize off")
#endif
FALX_BEGIN_REFERENCE

namespace falx::fuzz::reference::sycl {

using namespace ::sycl;
using std::size_t;

struct any_group {
  team members;
  size_t index;
  size_t count;

  size_t get_local_linear_id() const { return running_item().local_linear_id - members.first; }
  size_t get_local_linear_range() const { return members.size; }
  size_t get_group_linear_id() const { return index; }
  size_t get_group_linear_range() const { return count; }
  range<1> get_max_local_range() const { return running_item().sub_group_width; }
  bool leader() const { return get_local_linear_id() == 0; }
};

template <int D> struct nd_item {
  const work_item& self = running_item();
  const shape& space = *self.space;

  static int axis(int dimension) { return 3 - D + dimension; }

  size_t get_global_id(int d) const { return self.global_id[axis(d)] + space.offset[axis(d)]; }
  size_t get_global_range(int d) const { return space.global[axis(d)]; }
  size_t get_local_id(int d) const { return self.global_id[axis(d)] % get_local_range(d); }
  size_t get_local_range(int d) const { return space.local[axis(d)]; }
  size_t get_group(int d) const { return self.global_id[axis(d)] / get_local_range(d); }
  size_t get_group_range(int d) const { return get_global_range(d) / get_local_range(d); }
  size_t get_local_linear_id() const { return self.local_linear_id; }
  size_t get_global_linear_id() const {
    return (self.global_id[0] * space.global[1] + self.global_id[1]) * space.global[2] + self.global_id[2];
  }
  size_t get_group_linear_id() const {
    size_t linear = 0;
    for (int d = 0; d < D; ++d) linear = linear * get_group_range(d) + get_group(d);
    return linear;
  }
  any_group get_group() const {
    return {{0, space.group_items()}, get_group_linear_id(), space.items() / space.group_items()};
  }
  any_group get_sub_group() const {
    const size_t width = self.sub_group_width;
    const size_t first = self.local_linear_id / width * width;
    return {
        {first, std::min(width, space.group_items() - first)}, first / width, (space.group_items() - 1) / width + 1};
  }
};

template <int D> struct item : nd_item<D> {
  size_t get_id(int d) const { return this->get_global_id(d); }
  size_t get_range(int d) const { return this->get_global_range(d); }
  size_t get_linear_id() const { return this->get_global_linear_id(); }
};

/// A place in a range, with three dimensions whatever the kernel has.
struct position {
  size_t index[3];
  size_t extent[3];

  size_t get_linear_id() const { return (index[0] * extent[1] + index[1]) * extent[2] + index[2]; }
};

template <int D> struct h_item {
  position global, logical, physical;

  const position& get_global() const { return global; }
  const position& get_logical_local() const { return logical; }
  const position& get_physical_local() const { return physical; }
};

/// The first work-item of each group runs all of a hierarchical kernel.
template <int D> struct group : nd_item<D> {
  void parallel_for_work_item(const auto& function) const {
    parallel_for_work_item(last_of<range<D>>(this->space.local), function);
  }

  void parallel_for_work_item(range<D> extent, const auto& function) const {
    for (size_t linear = 0; linear < extent.size(); ++linear) {
      h_item<D> item;
      size_t rest = linear;
      for (int axis = 2; axis >= 0; --axis) {
        const size_t size = item.logical.extent[axis] = axis < 3 - D ? 1 : extent[axis - (3 - D)];
        item.logical.index[axis] = rest % size;
        rest /= size;
        item.physical.extent[axis] = this->space.local[axis];
        item.physical.index[axis] = item.logical.index[axis] % this->space.local[axis];
        item.global.extent[axis] = this->space.global[axis];
        item.global.index[axis] = this->self.global_id[axis] + item.physical.index[axis];
      }
      function(item);
    }
  }
};

template <typename T, int D> struct private_memory {
  explicit private_memory(const group<D>& /*owner*/) {}
  T& operator()(const h_item<D>& item) { return values[item.physical.get_linear_id()]; }

  T values[256];
};

template <typename T> struct running_total {
  T& total;
  void combine(const T& value) { total = total + value; }
};

inline void group_barrier(any_group g, memory_scope = memory_scope::work_group) { meet(g.members); }

/// If there is no such work-item, SYCL leaves the result unspecified, so kernels must ignore it.
template <typename T> T select_from_group(any_group g, T x, size_t source) {
  const void* const* all = meet(g.members, &x);
  const T result = source < g.members.size ? *static_cast<const T*>(all[source]) : x;
  meet(g.members);
  return result;
}

template <typename T> T group_broadcast(any_group g, T x, size_t source = 0) { return select_from_group(g, x, source); }
template <typename T> T shift_group_left(any_group g, T x, size_t distance) {
  return select_from_group(g, x, g.get_local_linear_id() + distance);
}
template <typename T> T shift_group_right(any_group g, T x, size_t distance) {
  return select_from_group(g, x, g.get_local_linear_id() - distance);
}
template <typename T> T permute_group_by_xor(any_group g, T x, size_t mask) {
  return select_from_group(g, x, g.get_local_linear_id() ^ mask);
}

/// Combines the values of the first `count` work-items, or returns `x` if `count` is 0.
template <typename T, typename Op> T combine_first(any_group g, T x, size_t count, Op op) {
  const void* const* all = meet(g.members, &x);
  T result = count == 0 ? x : *static_cast<const T*>(all[0]);
  for (size_t each = 1; each < count; ++each) result = op(result, *static_cast<const T*>(all[each]));
  meet(g.members);
  return result;
}

template <typename T, typename Op> T reduce_over_group(any_group g, T x, Op op) {
  return combine_first(g, x, g.members.size, op);
}
template <typename T, typename Op> T inclusive_scan_over_group(any_group g, T x, Op op) {
  return combine_first(g, x, g.get_local_linear_id() + 1, op);
}
template <typename T, typename Op> T exclusive_scan_over_group(any_group g, T x, T start, Op op) {
  const T before = combine_first(g, x, g.get_local_linear_id(), op);
  return g.leader() ? start : op(start, before);
}
inline bool any_of_group(any_group g, bool x) { return reference::sycl::reduce_over_group(g, x, logical_or<bool>()); }
inline bool all_of_group(any_group g, bool x) { return !any_of_group(g, !x); }
inline bool none_of_group(any_group g, bool x) { return !any_of_group(g, x); }

} // namespace falx::fuzz::reference::sycl

namespace falx::fuzz::reference {

inline u32 ballot(sycl::any_group g, bool x) {
  const std::size_t lane = g.get_local_linear_id();
  return sycl::reduce_over_group(g, x && lane < 32 ? 1U << lane : 0U, sycl::bit_or<u32>());
}

inline bool keeps_barrier() { return reference_keeps_barrier(); }

/// A kernel calls this once at most.
template <typename T> T& local_object(sycl::any_group) { return *static_cast<T*>(group_memory()); }

} // namespace falx::fuzz::reference

#pragma clang optimize on

namespace falx::fuzz::device {

inline u32 ballot(sycl::sub_group g, bool x) {
  u32 low = 0;
  sycl::ext::oneapi::group_ballot(g, x).extract_bits(low);
  return low;
}

/// The tests of the checker put a barrier under this condition to take it out.
constexpr bool keeps_barrier() { return false; }

template <typename T, int D> T& local_object(sycl::group<D> g) {
  return *sycl::ext::oneapi::group_local_memory_for_overwrite<T>(g);
}

} // namespace falx::fuzz::device
