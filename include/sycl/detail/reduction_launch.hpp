#pragma once

// Launches a parallel_for with reductions as a single kernel. It uses its stream's scratch memory, and allocates
// nothing.

#include <sycl/detail/command_group.hpp>
#include <sycl/detail/reduction_tree.hpp>
#include <sycl/detail/reduction_walks.hpp>
#include <sycl/handler.hpp>
#include <sycl/reducer.hpp>

#include <cstddef>
#include <utility>

namespace falx::detail {

template <typename Variable>
using reducer_for = sycl::reducer<typename Variable::value_type, typename Variable::monoid_type::operation_type,
                                  Variable::dimensions, accumulators_for<Variable>>;

template <typename Walk, typename F, typename Indices, typename... Variables> struct reduction_body;

template <typename Walk, typename F, std::size_t... Index, typename... Variables>
struct reduction_body<Walk, F, std::index_sequence<Index...>, Variables...> : indexed<Index, Variables>... {
  static constexpr kernel_kind kind = kernel_kind::nd_range;
  static constexpr int dimensions = Walk::dimensions;

  void operator()() const { run(accumulators_for<Variables>(this->indexed<Index, Variables>::value)...); }

  void run(accumulators_for<Variables>&&... sums) const {
    const auto items = detail::local_size<dimensions>();
    const group_position place{detail::linearize(detail::local_id<dimensions>(), items), items.size()};
    (sums.reset(place), ...);
    walk(function, reducer_for<Variables>(sums)...);
    tree.finish(detail::linearize(detail::group_id<dimensions>(), detail::group_count<dimensions>()), place,
                std::index_sequence<Index...>(), sums...);
  }

  F function;
  reduction_tree tree;
  Walk walk; ///< This comes last, so that its nd_range offset ends the body as in `nd_range_body`.
};

template <int D> std::size_t item_count(const sycl::range<D>& space) { return space.size(); }
template <int D> std::size_t item_count(const sycl::nd_range<D>& space) { return space.get_global_range().size(); }

template <typename Target> void expect_result(command_group& commands, const Target& target, bool is_long) {
  if constexpr (std::is_pointer_v<Target>) {
    commands.expect_host_read(target);
    if (is_long) commands.expect_result(target);
  }
}

template <typename Name, typename Space, typename F, typename... Variables>
void launch_reduction_of(command_group& commands, const Space& space, const F& function,
                         const Variables&... variables) {
  using indices = std::index_sequence_for<Variables...>;
  auto walk = detail::walk_of(space);
  using body_type = reduction_body<decltype(walk), F, indices, Variables...>;
  using name = name_or_t<Name, F>;

  const launch_geometry geometry = walk.template plan<name, body_type>(commands, space);
  std::size_t groups = 1; // This count can be wrong only for a geometry that the launch rejects.
  for (int axis = 0; axis < 3; ++axis)
    if (geometry.local_size[axis] != 0) groups *= geometry.global_size[axis] / geometry.local_size[axis];

  const body_type body{{variables}..., function, {groups, (Variables::extent + ...)}, walk};
  commands.launch<name>(body, geometry, body.tree.scratch,
                        body.tree.result_count() * sizeof(group_results<indices, Variables...>));
  constexpr std::size_t long_launch_items = 1 << 22;
  (detail::expect_result(commands, variables.target, detail::item_count(space) >= long_launch_items), ...);
}

/// References to a call's arguments, by position. It compiles much faster than std::tie.
template <typename Indices, typename... Arguments> struct argument_list;
template <std::size_t... Index, typename... Arguments>
struct argument_list<std::index_sequence<Index...>, Arguments...> : indexed<Index, Arguments&>... {};

template <typename Name, typename Space, typename Arguments, std::size_t... Index>
void launch_reduction_from(command_group& commands, const Space& space, Arguments arguments,
                           std::index_sequence<Index...>) {
  detail::launch_reduction_of<Name>(commands, space, detail::get_indexed<sizeof...(Index)>(arguments),
                                    detail::get_indexed<Index>(arguments)...);
}

/// `space` is a range or an nd_range. The arguments are reductions, and then the kernel. `Name` may be void.
template <typename Name, typename Space, typename... Arguments>
void launch_reduction(sycl::handler& handler, const Space& space, Arguments&&... arguments) {
  using list = argument_list<std::index_sequence_for<Arguments...>, Arguments...>;
  detail::launch_reduction_from<Name>(commands_of(handler), space, list{{arguments}...},
                                      std::make_index_sequence<sizeof...(Arguments) - 1>());
}

} // namespace falx::detail
