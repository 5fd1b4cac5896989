#pragma once

// A walk maps the work-items of a reduction kernel to its index space. `plan` chooses the launch geometry on the host.
// In the kernel, `operator()` calls the user's function object with each item and the reducers.

#include <sycl/detail/command_group.hpp>
#include <sycl/detail/kernel_bodies.hpp>
#include <sycl/detail/reduction_tree.hpp>
#include <sycl/handler.hpp>

#include <cstddef>

namespace falx::detail {

/// The walk of an nd_range, which keeps the user's work-groups.
template <int Dimensions> class nd_range_walk {
public:
  static constexpr int dimensions = Dimensions;

  explicit nd_range_walk(const sycl::nd_range<Dimensions>& space) noexcept
      : is_empty_(space.get_global_range().size() == 0), offset_(space.get_offset()) {}

  /// An empty space still gets one group, to initialise the variables.
  template <typename Name, typename Body>
  launch_geometry plan(command_group& commands, const sycl::nd_range<Dimensions>& space) const {
    launch_geometry geometry = detail::geometry_of(space.get_global_range(), space.get_local_range());
    if (geometry.local_size[0] == automatic_size) geometry = commands.choose_groups<Name, Body>(geometry);
    for (int axis = 0; is_empty_ && axis < Dimensions; ++axis) {
      if (geometry.local_size[axis] == 0) geometry.local_size[axis] = 1;
      geometry.global_size[axis] = geometry.local_size[axis];
    }
    return geometry;
  }

  template <typename F, typename... Reducers> void operator()(const F& function, Reducers&&... reducers) const {
    if (!is_empty_) detail::invoke_kernel(function, sycl::nd_item<Dimensions>{from_kernel{}, offset_}, reducers...);
  }

private:
  bool is_empty_;
  sycl::id<Dimensions> offset_;
};

/// Runs one item of a range. Whatever asks for its work-item or its groups gets the answers of a plain range kernel,
/// and does not see the work-groups of the reduction.
template <int Dimensions, typename F, typename... Reducers>
void invoke_as_lone_item(const F& function, const sycl::id<Dimensions>& index, const sycl::range<Dimensions>& extent,
                         Reducers&... reducers) {
  constexpr int last = Dimensions - 1;
  __falx_lone_item(index[last], last > 0 ? index[last / 2] : 0, last > 1 ? index[0] : 0, extent[last],
                   last > 0 ? extent[last / 2] : 1, last > 1 ? extent[0] : 1);
  detail::invoke_range_kernel(function, index, extent, reducers...);
}

/// The walk of a range. It launches few groups, whose work-items each process many items. A team of work-items takes
/// one contiguous part of the range, and at each step its members process adjacent items. The team is a sub-group on
/// the CPU, which runs sub-groups one at a time, and a work-group elsewhere.
template <int Dimensions> class range_walk {
public:
  static constexpr int dimensions = 1;

  explicit range_walk(const sycl::range<Dimensions>& space) noexcept : extent_(space) {}

  template <typename Name, typename Body>
  launch_geometry plan(command_group& commands, const sycl::range<Dimensions>&) {
    const launch_limits device = commands.limits();
    const std::size_t most_items = commands.max_group_size<Name, Body>();
    std::size_t items = device.is_cpu ? 32 : 256;
    while (items > most_items && items > 1) items /= 2;

    // Launch enough groups to balance the load. On a CPU, also keep each team's part small enough to stay in cache.
    const std::size_t count = extent_.size() == 0 ? 1 : extent_.size();
    steps_ = divide_up(count, items * device.compute_units * (device.is_cpu ? 8 : 32));
    if (device.is_cpu && steps_ > 1024) steps_ = 1024;
    // A group's own reduction costs as much as a few steps, so a GPU takes up to 8 if the groups still fill it.
    const std::size_t filling = divide_up(count, items * device.compute_units * 8);
    if (steps_ < 8) steps_ = filling < 8 ? filling : 8;
    if (steps_ > 8) steps_ = divide_up(steps_, 8) * 8;

    return geometry_of<1>(divide_up(count, items * steps_) * items, items);
  }

  template <typename F, typename... Reducers>
  __attribute__((annotate("falx.walks_range"))) void operator()(const F& function, Reducers&&... reducers) const {
    const auto visit = [&](const sycl::id<Dimensions>& index) {
      detail::invoke_as_lone_item(function, index, extent_, reducers...);
    };
    std::size_t first = __falx_group_id(0) * __falx_local_size(0);
    if (__falx_is_cpu()) first += std::size_t{__falx_sub_group_id()} * __falx_sub_group_width();
    first *= steps_;
    if (first >= extent_.size()) return;

    const team members = __falx_is_cpu() ? team{__falx_sub_group_lane(), __falx_sub_group_width()}
                                         : team{__falx_local_id(0), __falx_local_size(0)};
    const std::size_t left = extent_.size() - first;
    const std::size_t count = left < members.size * steps_ ? left : members.size * steps_;
    if constexpr (Dimensions == 1) {
      walk_line(first, count, members, visit);
    } else if (__falx_is_cpu() && extent_[Dimensions - 1] >= members.size) {
      walk_rows(first, count, members, visit);
    } else {
      walk_with_carries(first, count, members, visit);
    }
  }

private:
  struct team {
    std::size_t member;
    std::size_t size;
  };

  /// Walks a one-dimensional range. Whole steps need no bounds check, so their loop can be unrolled and its loads
  /// overlapped.
  template <typename Visit>
  void walk_line(std::size_t first, std::size_t count, team members, const Visit& visit) const {
    const std::size_t whole_steps = count == members.size * steps_ ? steps_ : count / members.size;
    for (std::size_t step = 0; step < whole_steps; ++step) visit(first + step * members.size + members.member);
    const std::size_t rest = whole_steps * members.size + members.member;
    if (rest < count) visit(first + rest);
  }

  /// Keeps a team within one row at each step, so that only the last index differs among its members.
  template <typename Visit>
  void walk_rows(std::size_t first, std::size_t count, team members, const Visit& visit) const {
    constexpr int last = Dimensions - 1;
    while (count != 0) {
      const sycl::id<Dimensions> start = detail::delinearize(first, extent_);
      const std::size_t length = extent_[last] - start[last] < count ? extent_[last] - start[last] : count;
      for (std::size_t done = 0; done < length; done += members.size) {
        sycl::id<Dimensions> index = start;
        index[last] += done + members.member;
        if (done + members.member < length) visit(index);
      }
      first += length;
      count -= length;
    }
  }

  /// Advances the index by addition with carries between dimensions, which avoids a division for each item.
  template <typename Visit>
  void walk_with_carries(std::size_t first, std::size_t count, team members, const Visit& visit) const {
    const sycl::id<Dimensions> stride = detail::delinearize(members.size, extent_);
    sycl::id<Dimensions> index = detail::delinearize(first + members.member, extent_);
    for (std::size_t done = members.member; done < count; done += members.size) {
      visit(index);
      index += stride;
      for (int d = Dimensions - 1; d > 0; --d) {
        if (index[d] < extent_[d]) continue;
        index[d] -= extent_[d];
        ++index[d - 1];
      }
    }
  }

  sycl::range<Dimensions> extent_;
  std::size_t steps_ = 0;
};

template <int Dimensions> range_walk<Dimensions> walk_of(const sycl::range<Dimensions>& space) noexcept {
  return range_walk<Dimensions>(space);
}
template <int Dimensions> nd_range_walk<Dimensions> walk_of(const sycl::nd_range<Dimensions>& space) noexcept {
  return nd_range_walk<Dimensions>(space);
}

} // namespace falx::detail
