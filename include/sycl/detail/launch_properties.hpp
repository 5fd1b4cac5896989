#pragma once

// Applies a kernel's properties: those passed to its launch, and those that its function object embeds.
//
// The handler swaps the function object for a wrapper, and launches that as it would any kernel. The wrapper calls an
// empty function for each property. These functions have the annotations that the kernel attributes turn into, so the
// compiler treats a property and its attribute alike.

#include <sycl/detail/command_group.hpp>
#include <sycl/detail/export.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/ext/oneapi/experimental/forward_progress.hpp>
#include <sycl/ext/oneapi/experimental/use_root_sync_prop.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>
#include <sycl/nd_range.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

namespace falx::detail {

namespace syclex = sycl::ext::oneapi::experimental;

template <typename... Types> using last_t = __type_pack_element<sizeof...(Types) - 1, Types...>;

template <typename Function, typename = void> struct embedded_properties {
  using type = syclex::empty_properties_t;
};
template <typename Function>
using tagged_get_t =
    std::decay_t<decltype(std::declval<std::remove_const_t<Function>&>().get(syclex::properties_tag{}))>;
template <typename Function>
struct embedded_properties<Function, std::enable_if_t<syclex::is_property_list_v<tagged_get_t<Function>>>> {
  using type = tagged_get_t<Function>;
};
template <typename Function> using embedded_properties_t = typename embedded_properties<Function>::type;
template <typename Function>
inline constexpr bool embeds_properties_v =
    !std::is_same_v<embedded_properties_t<Function>, syclex::empty_properties_t>;

/// A value that is in both lists counts once. Two values of one property are an error, which `properties` reports.
template <typename Left, typename Right> struct merged_properties {
  using type = Left;
};
template <typename... Values, typename Next, typename... Rest>
struct merged_properties<syclex::properties<Values...>, syclex::properties<Next, Rest...>>
    : merged_properties<std::conditional_t<occurrences_v<Next, Values...> != 0, syclex::properties<Values...>,
                                           syclex::properties<Values..., Next>>,
                        syclex::properties<Rest...>> {};
template <typename Given, typename Function>
using all_properties_t = typename merged_properties<Given, embedded_properties_t<Function>>::type;

/// Most properties tell the compiler nothing.
template <typename Value> void annotate_kernel(const Value* /*value*/) noexcept {}
template <typename... Sizes>
__attribute__((annotate("falx.reqd_work_group_size", +Sizes::value...))) void
annotate_kernel(const syclex::property_value<syclex::work_group_size_key, Sizes...>* /*value*/) noexcept {}
template <typename Size>
__attribute__((annotate("falx.reqd_sub_group_size", +Size::value))) void
annotate_kernel(const syclex::property_value<syclex::sub_group_size_key, Size>* /*value*/) noexcept {}
template <typename... Aspects>
__attribute__((annotate("falx.device_has", static_cast<int>(Aspects::value)...))) void
annotate_kernel(const syclex::property_value<syclex::device_has_key, Aspects...>* /*value*/) noexcept {}

/// Whether the properties need all the work-groups of a launch to run at once.
template <typename Value>
inline constexpr bool needs_root_sync_v = std::is_same_v<Value, syclex::use_root_sync_key::value_t>;
template <typename Key>
inline constexpr bool needs_root_sync_v<syclex::property_value<
    Key, std::integral_constant<forward_progress_guarantee, forward_progress_guarantee::concurrent>,
    std::integral_constant<execution_scope, execution_scope::root_group>>> = true;
template <typename... Values>
inline constexpr bool needs_root_sync_v<syclex::properties<Values...>> = (needs_root_sync_v<Values> || ...);

template <typename Properties> inline constexpr bool affects_compilation_v = false;
template <typename... Values>
inline constexpr bool affects_compilation_v<syclex::properties<Values...>> =
    (syclex::has_compile_time_kernel_effect_v<Values> || ...);

/// `OwnsGroups` says that the launch chooses work-groups for its own needs, so that a required size must not bind it.
template <typename Function, typename Properties, bool OwnsGroups> struct annotated_kernel;
template <typename Function, typename... Values, bool OwnsGroups>
struct annotated_kernel<Function, syclex::properties<Values...>, OwnsGroups> {
  template <typename Value>
  using binding =
      std::conditional_t<OwnsGroups && std::is_same_v<property_key_t<Value>, syclex::work_group_size_key>, void, Value>;

  template <typename... Arguments, typename = std::invoke_result_t<const Function&, Arguments...>>
  void operator()(Arguments&&... arguments) const {
    (detail::annotate_kernel(static_cast<const binding<Values>*>(nullptr)), ...);
    // The call leaves no code. It marks the kernel, so that the launch queries account for the property.
    if constexpr (!OwnsGroups && (needs_root_sync_v<Values> || ...)) __falx_root_barrier();
    function(static_cast<Arguments&&>(arguments)...);
  }

  Function function;
};

template <typename... Values> constexpr bool suit_a_kernel(const syclex::properties<Values...>* /*list*/) noexcept {
  return (syclex::is_property_value_of_v<Values, sycl::kernel> && ...);
}

/// What to launch in place of the function object or `sycl::kernel`. The result embeds no properties.
template <typename Given, bool OwnsGroups = false, typename Function>
decltype(auto) with_properties(const Function& function) {
  using all = all_properties_t<Given, Function>;
  static_assert(sizeof(all) != 0 && detail::suit_a_kernel(static_cast<const all*>(nullptr)),
                "this list has a property that does not apply to kernels: remove it");
  if constexpr (std::is_same_v<Function, sycl::kernel>) {
    static_assert(!affects_compilation_v<all>,
                  "a sycl::kernel is compiled already: give these properties where its function object is launched");
    return function;
  } else if constexpr (std::is_same_v<all, syclex::empty_properties_t>) {
    return function;
  } else {
    return annotated_kernel<Function, all, OwnsGroups>{function};
  }
}

template <typename Properties, typename Key, int Dimensions> sycl::range<Dimensions> sizes_property() noexcept {
  constexpr auto sizes = Properties::template get_property<Key>();
  static_assert(sizes.dimensions == Dimensions, "this property needs one size for each dimension of the work-group");
  sycl::range<Dimensions> result;
  for (int dimension = 0; dimension < Dimensions; ++dimension) result[dimension] = sizes[dimension];
  return result;
}

/// The work-group size of a hierarchical kernel whose launch gives none.
template <typename Properties, int Dimensions> sycl::range<Dimensions> default_group_size() noexcept {
  if constexpr (Properties::template has_property<syclex::work_group_size_key>())
    return detail::sizes_property<Properties, syclex::work_group_size_key, Dimensions>();
  else
    return sycl::range<Dimensions>() + 1;
}

/// Throws if a work-group has more work-items than a property allows, in one dimension or else in all.
FALX_EXPORT void check_maximum(std::size_t items, std::size_t most, const char* property, int dimension = -1);

template <typename Properties, int Dimensions> void check_maximum_sizes(const sycl::range<Dimensions>& group_size) {
  if constexpr (Properties::template has_property<syclex::max_work_group_size_key>()) {
    const auto most = detail::sizes_property<Properties, syclex::max_work_group_size_key, Dimensions>();
    for (int dimension = 0; dimension < Dimensions; ++dimension)
      detail::check_maximum(group_size[dimension], most[dimension], "max_work_group_size", dimension);
  }
  if constexpr (Properties::template has_property<syclex::max_linear_work_group_size_key>()) {
    constexpr std::size_t most = Properties::template get_property<syclex::max_linear_work_group_size_key>().value;
    detail::check_maximum(group_size.size(), most, "max_linear_work_group_size");
  }
}

template <typename Properties, int Dimensions> void limit_automatic_size(command_group& commands) {
  if constexpr (Properties::template has_property<syclex::max_work_group_size_key>()) {
    const auto most = detail::sizes_property<Properties, syclex::max_work_group_size_key, Dimensions>();
    for (int axis = 0; axis < Dimensions; ++axis) commands.limit_automatic_size(axis, most[Dimensions - 1 - axis]);
  }
  if constexpr (Properties::template has_property<syclex::max_linear_work_group_size_key>())
    commands.limit_automatic_size(3, Properties::template get_property<syclex::max_linear_work_group_size_key>().value);
}

template <typename Properties, typename Key> void require_progress(command_group& commands, execution_scope scope) {
  if constexpr (Properties::template has_property<Key>()) {
    constexpr auto request = Properties::template get_property<Key>();
    commands.require_progress(static_cast<int>(scope), static_cast<int>(request.coordination_scope),
                              static_cast<int>(request.guarantee));
  }
}

/// Tells the runtime the properties that bear on the launch, and not on the code.
template <bool HasGroups, typename Given, typename Function>
void pass_on_properties(command_group& commands, [[maybe_unused]] const Given& given,
                        [[maybe_unused]] const Function& function) {
  using all = all_properties_t<Given, Function>;
  using scratch = syclex::work_group_scratch_size_key;
  if constexpr (Given::template has_property<scratch>())
    commands.reserve_group_scratch(given.template get_property<scratch>().value);
  else if constexpr (all::template has_property<scratch>()) // Older code does not declare `get` const.
    commands.reserve_group_scratch(
        const_cast<Function&>(function).get(syclex::properties_tag{}).template get_property<scratch>().value);
  detail::require_progress<all, syclex::work_group_progress_key>(commands, execution_scope::work_group);
  detail::require_progress<all, syclex::sub_group_progress_key>(commands, execution_scope::sub_group);
  detail::require_progress<all, syclex::work_item_progress_key>(commands, execution_scope::work_item);
  if constexpr (HasGroups && needs_root_sync_v<all>) commands.require_root_sync();
}

template <typename Name, typename Given, typename Handler, typename Space, typename Arguments, std::size_t... Leading>
void launch_with_properties_from(Handler& handler, const Space& space, const Given& given, const Arguments& arguments,
                                 std::index_sequence<Leading...>) {
  const auto& function = std::get<sizeof...(Leading)>(arguments);
  using function_type = std::decay_t<decltype(function)>;
  constexpr bool has_groups = std::is_same_v<Space, sycl::nd_range<Space::dimensions>>;
  if constexpr (has_groups) {
    using all = all_properties_t<Given, function_type>;
    if (space.get_local_range()[0] == automatic_size)
      detail::limit_automatic_size<all, Space::dimensions>(detail::commands_of(handler));
    else
      detail::check_maximum_sizes<all>(space.get_local_range());
  }
  detail::pass_on_properties<has_groups>(detail::commands_of(handler), given, function);
  // A reduction over a plain range runs as an nd_range kernel.
  constexpr bool owns_groups = !has_groups && sizeof...(Leading) != 0;
  handler.template parallel_for<name_or_t<Name, function_type>>(space, std::get<Leading>(arguments)...,
                                                                detail::with_properties<Given, owns_groups>(function));
}

/// A `parallel_for` whose arguments are any reductions, and then the kernel.
template <typename Name, typename Given, typename Handler, typename Space, typename... Arguments>
void launch_with_properties(Handler& handler, const Space& space, const Given& given, Arguments&... arguments) {
  detail::launch_with_properties_from<Name>(handler, space, given, std::tie(arguments...),
                                            std::make_index_sequence<sizeof...(Arguments) - 1>());
}

} // namespace falx::detail
