#pragma once

// sycl_ext_oneapi_enqueue_functions: commands as free functions, which return no event. The first argument of each, its
// target, is a queue or a handler.

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/queue.hpp>

#include <cstddef>
#include <type_traits>
#include <vector>

namespace sycl::ext::oneapi::experimental {

template <typename Range, typename Properties = empty_properties_t> class launch_config {
  static_assert(std::is_same_v<Range, range<Range::dimensions>> || std::is_same_v<Range, nd_range<Range::dimensions>>,
                "a launch_config holds a range or an nd_range");
  static_assert(is_property_list_v<Properties>, "a launch_config's second argument is a properties list");
  static_assert(!falx::detail::affects_compilation_v<Properties>,
                "a launch_config cannot change how a kernel is compiled: return this property from the function "
                "object's get(properties_tag)");

public:
  launch_config(Range space, Properties list = {}) : m_range(space), m_properties(list) {}

  const Range& get_range() const noexcept { return m_range; }
  const Properties& get_properties() const noexcept { return m_properties; }

private:
  Range m_range;
  Properties m_properties;
};

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

template <typename Target> inline constexpr bool is_handler_v = std::is_same_v<Target, sycl::handler&>;

/// A handler is used in place. A queue is copied, since it may be const.
template <typename Target>
using command_target_t = std::enable_if_t<is_handler_v<Target> || std::is_convertible_v<Target, sycl::queue>,
                                          std::conditional_t<is_handler_v<Target>, sycl::handler&, sycl::queue>>;

template <typename Target, typename Record> void record_command(Target target, const Record& record) {
  if constexpr (is_handler_v<Target>)
    record(target);
  else
    target.submit(record);
}

template <typename Space> inline constexpr bool is_nd_launch_v = false;
template <int Dimensions> inline constexpr bool is_nd_launch_v<sycl::nd_range<Dimensions>> = true;
template <typename Range, typename Properties>
inline constexpr bool is_nd_launch_v<syclex::launch_config<Range, Properties>> = is_nd_launch_v<Range>;

template <typename Name, typename Handler, typename Space, typename... Arguments>
void launch_in(Handler& handler, const Space& space, Arguments&... arguments) {
  handler.template parallel_for<Name>(space, arguments...);
}
template <typename Name, typename Handler, typename Range, typename Properties, typename... Arguments>
void launch_in(Handler& handler, const syclex::launch_config<Range, Properties>& config, Arguments&... arguments) {
  handler.template parallel_for<Name>(config.get_range(), config.get_properties(), arguments...);
}

/// `rest` holds the reductions of a function object, or the arguments of a `sycl::kernel`.
template <typename Name, typename Target, typename Space, typename Kernel, typename... Rest>
void enqueue_kernel(Target target, const Space& space, const Kernel& kernel, Rest&... rest) {
  detail::record_command<Target>(static_cast<Target&&>(target), [&](sycl::handler& handler) {
    if constexpr (std::is_same_v<Kernel, sycl::kernel>) {
      handler.set_args(rest...);
      detail::launch_in<Name>(handler, space, kernel);
    } else {
      detail::launch_in<Name>(handler, space, rest..., kernel);
    }
  });
}

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <typename CommandGroup> event submit_with_event(queue q, CommandGroup&& record) { return q.submit(record); }
template <typename CommandGroup> void submit(queue q, CommandGroup&& record) { q.submit(record); }

template <typename CommandGroup, typename... Values>
event submit_with_event(queue q, properties<Values...> /*list*/, CommandGroup&& record) {
  static_assert(sizeof...(Values) == 0, "none of these properties applies to a command group: pass an empty list");
  return q.submit(record);
}
template <typename CommandGroup, typename... Values>
void submit(queue q, properties<Values...> list, CommandGroup&& record) {
  experimental::submit_with_event(std::move(q), list, record);
}

#define FALX_TARGET typename Target, typename Receiver = falx::detail::command_target_t<Target>

template <typename Name = void, typename Kernel, typename... Arguments, FALX_TARGET>
void single_task(Target&& target, const Kernel& function, Arguments&&... arguments) {
  static_assert(std::is_same_v<Kernel, kernel> || sizeof...(Arguments) == 0,
                "only a sycl::kernel takes arguments: capture these in the function object");
  falx::detail::record_command<Receiver>(target, [&](handler& group) {
    group.set_args(arguments...);
    if constexpr (std::is_same_v<Kernel, kernel>)
      group.single_task(function);
    else
      group.single_task<Name>(function);
  });
}

/// `space` is a `range`, or a `launch_config` of one.
template <typename Name = void, typename Space, typename Kernel, typename... Rest, FALX_TARGET>
void parallel_for(Target&& target, const Space& space, const Kernel& function, Rest&&... rest) {
  static_assert(!falx::detail::is_nd_launch_v<Space>, "this parallel_for takes a range: use nd_launch for an nd_range");
  falx::detail::enqueue_kernel<Name, Receiver>(target, space, function, rest...);
}

/// `space` is an `nd_range`, or a `launch_config` of one.
template <typename Name = void, typename Space, typename Kernel, typename... Rest, FALX_TARGET>
void nd_launch(Target&& target, const Space& space, const Kernel& function, Rest&&... rest) {
  static_assert(falx::detail::is_nd_launch_v<Space>, "nd_launch takes an nd_range: use parallel_for for a range");
  falx::detail::enqueue_kernel<Name, Receiver>(target, space, function, rest...);
}

template <FALX_TARGET> void memcpy(Target&& target, void* destination, const void* source, std::size_t bytes) {
  static_cast<Receiver>(target).memcpy(destination, source, bytes);
}
template <typename Element, FALX_TARGET>
void copy(Target&& target, const Element* source, Element* destination, std::size_t count) {
  static_cast<Receiver>(target).copy(source, destination, count);
}
template <FALX_TARGET> void memset(Target&& target, void* destination, int value, std::size_t bytes) {
  static_cast<Receiver>(target).memset(destination, value, bytes);
}
template <typename Element, FALX_TARGET>
void fill(Target&& target, Element* destination, const Element& pattern, std::size_t count) {
  static_cast<Receiver>(target).fill(destination, pattern, count);
}
template <FALX_TARGET> void prefetch(Target&& target, const void* memory, std::size_t bytes) {
  static_cast<Receiver>(target).prefetch(memory, bytes);
}
template <FALX_TARGET> void mem_advise(Target&& target, const void* memory, std::size_t bytes, int advice) {
  static_cast<Receiver>(target).mem_advise(memory, bytes, advice);
}

template <FALX_TARGET> void barrier(Target&& target) {
  falx::detail::record_command<Receiver>(target, [](handler& group) { group.ext_oneapi_barrier(); });
}
template <FALX_TARGET> void partial_barrier(Target&& target, const std::vector<event>& events) {
  falx::detail::record_command<Receiver>(target, [&](handler& group) { group.ext_oneapi_barrier(events); });
}

#undef FALX_TARGET

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
