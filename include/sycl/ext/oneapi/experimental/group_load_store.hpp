#pragma once

// sycl_ext_oneapi_group_load_store: a group moves a block of memory to or from its work-items' own variables.

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/joint_algorithms.hpp>
#include <sycl/span.hpp>
#include <sycl/vec.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl::ext::oneapi::experimental {

/// A work-item's elements are neighbours when blocked, and a group's size apart when striped.
enum class data_placement_enum { blocked, striped };

struct data_placement_key {
  template <data_placement_enum Placement>
  using value_t = property_value<data_placement_key, std::integral_constant<data_placement_enum, Placement>>;
};
struct contiguous_memory_key {
  using value_t = property_value<contiguous_memory_key>;
};
struct full_group_key {
  using value_t = property_value<full_group_key>;
};
struct alignment_key {
  template <int Bytes> using value_t = property_value<alignment_key, std::integral_constant<int, Bytes>>;
};

template <> struct is_property_key<data_placement_key> : std::true_type {};
template <> struct is_property_key<contiguous_memory_key> : std::true_type {};
template <> struct is_property_key<full_group_key> : std::true_type {};
template <> struct is_property_key<alignment_key> : std::true_type {};

template <data_placement_enum Placement> inline constexpr data_placement_key::value_t<Placement> data_placement{};
inline constexpr data_placement_key::value_t<data_placement_enum::blocked> data_placement_blocked{};
inline constexpr data_placement_key::value_t<data_placement_enum::striped> data_placement_striped{};
inline constexpr contiguous_memory_key::value_t contiguous_memory{};
inline constexpr full_group_key::value_t full_group{};
template <int Bytes> inline constexpr alignment_key::value_t<Bytes> alignment{};

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

/// Where a work-item's element lies among those of its group, when each work-item has `count`.
template <bool Striped, typename Group>
std::size_t placed_index(const Group& g, std::size_t element, std::size_t count) noexcept {
  const std::size_t item = g.get_local_linear_id();
  return Striped ? item + element * g.get_local_linear_range() : item * count + element;
}

/// Calls `transfer(memory, i)` for each of the work-item's elements. The barriers let a group store and load the same
/// memory in turn, as other group functions do.
template <std::size_t Count, typename Properties, typename Group, typename Iterator, typename Transfer>
void transfer_block(Group g, Iterator first, const Transfer& transfer) {
  namespace syclex = sycl::ext::oneapi::experimental;
  static_assert(Count != sycl::dynamic_extent, "the span needs a fixed size: make it from an array");
  constexpr bool striped = detail::property_or<syclex::data_placement_key, Properties>(
                               syclex::data_placement_enum::blocked) == syclex::data_placement_enum::striped;
  if constexpr (Properties::template has_property<syclex::alignment_key>()) {
    constexpr int bytes = Properties::template get_property<syclex::alignment_key>().value;
    static_assert(std::is_pointer_v<Iterator>, "the alignment property needs a plain pointer: pass one, or remove it");
    first = static_cast<Iterator>(__builtin_assume_aligned(first, bytes));
  }
  sycl::group_barrier(g);
  detail::each_lane<Count>([&](std::size_t i) {
    transfer(first[static_cast<std::ptrdiff_t>(detail::placed_index<striped>(g, i, Count))], i);
  });
  sycl::group_barrier(g);
}

template <typename Group, typename From, typename To, typename Properties>
using if_transferable = std::enable_if_t<sycl::is_group_v<Group> && std::is_convertible_v<From, To> &&
                                         std::is_trivially_copyable_v<From> && std::is_trivially_copyable_v<To> &&
                                         sycl::ext::oneapi::experimental::is_property_list_v<Properties>>;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <typename Group, typename Iterator, typename Value, std::size_t Count,
          typename Properties = empty_properties_t>
falx::detail::if_transferable<Group, falx::detail::pointee_t<Iterator>, Value, Properties>
group_load(Group g, Iterator first, span<Value, Count> out, Properties /*list*/ = {}) {
  falx::detail::transfer_block<Count, Properties>(
      g, first, [&](auto&& memory, std::size_t i) { out[i] = static_cast<Value>(memory); });
}
template <typename Group, typename Iterator, typename Value, int Count, typename Properties = empty_properties_t>
falx::detail::if_transferable<Group, falx::detail::pointee_t<Iterator>, Value, Properties>
group_load(Group g, Iterator first, vec<Value, Count>& out, Properties list = {}) {
  experimental::group_load(g, first, span<Value, Count>(&out[0], Count), list);
}
template <typename Group, typename Iterator, typename Value, typename Properties = empty_properties_t>
falx::detail::if_transferable<Group, falx::detail::pointee_t<Iterator>, Value, Properties>
group_load(Group g, Iterator first, Value& out, Properties list = {}) {
  experimental::group_load(g, first, span<Value, 1>(__builtin_addressof(out), 1), list);
}

template <typename Group, typename Value, std::size_t Count, typename Iterator,
          typename Properties = empty_properties_t>
falx::detail::if_transferable<Group, Value, falx::detail::pointee_t<Iterator>, Properties>
group_store(Group g, span<Value, Count> in, Iterator first, Properties /*list*/ = {}) {
  falx::detail::transfer_block<Count, Properties>(
      g, first, [&](auto&& memory, std::size_t i) { memory = static_cast<falx::detail::pointee_t<Iterator>>(in[i]); });
}
template <typename Group, typename Value, int Count, typename Iterator, typename Properties = empty_properties_t>
falx::detail::if_transferable<Group, Value, falx::detail::pointee_t<Iterator>, Properties>
group_store(Group g, const vec<Value, Count>& in, Iterator first, Properties list = {}) {
  experimental::group_store(g, span<const Value, Count>(&in[0], Count), first, list);
}
template <typename Group, typename Value, typename Iterator, typename Properties = empty_properties_t>
falx::detail::if_transferable<Group, Value, falx::detail::pointee_t<Iterator>, Properties>
group_store(Group g, const Value& in, Iterator first, Properties list = {}) {
  experimental::group_store(g, span<const Value, 1>(__builtin_addressof(in), 1), first, list);
}

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
