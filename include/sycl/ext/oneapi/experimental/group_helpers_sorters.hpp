#pragma once

// The sorters and the group helper of sycl_ext_oneapi_group_sort. All the sorters run one stable merge sort. The radix
// sorters give it the order of the keys' bits, so their results are those of a radix sort.

#include <sycl/detail/hide_macros.inc>

#include <falx/algorithms/detail/radix_keys.hpp>
#include <sycl/detail/adl.hpp>
#include <sycl/detail/group_merge_sort.hpp>
#include <sycl/ext/oneapi/experimental/group_load_store.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <tuple>

namespace sycl {
class device;
} // namespace sycl

namespace sycl::ext::oneapi::experimental {

enum class sorting_order { ascending, descending };
enum class group_algorithm_data_placement { blocked, striped };

#define FALX_PLACEMENT_PROPERTY(name)                                                                                  \
  struct name##_key {                                                                                                  \
    template <group_algorithm_data_placement Placement>                                                                \
    using value_t = property_value<name##_key, std::integral_constant<group_algorithm_data_placement, Placement>>;     \
  };                                                                                                                   \
  template <> struct is_property_key<name##_key> : std::true_type {};                                                  \
  template <group_algorithm_data_placement Placement> inline constexpr name##_key::value_t<Placement> name{};
FALX_PLACEMENT_PROPERTY(input_data_placement)
FALX_PLACEMENT_PROPERTY(output_data_placement)
#undef FALX_PLACEMENT_PROPERTY

template <typename Group, std::size_t Extent> class group_with_scratchpad {
public:
  group_with_scratchpad(Group g, span<std::byte, Extent> scratch) : m_group(g), m_scratch(scratch) {}

  Group get_group() const { return m_group; }
  span<std::byte, Extent> get_memory() const { return m_scratch; }

private:
  Group m_group;
  span<std::byte, Extent> m_scratch;
};

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

template <typename Key, typename Value> struct sorted_entry {
  Key key;
  [[no_unique_address]] Value value;
};

/// This group's entries in the scratch memory, when each work-item has `per_item`. A program may pass memory for one
/// sub-group, for one work-group or for the whole launch. If it is large enough to be shared, each group takes its
/// part.
template <typename Entry, typename Group>
Entry* scratch_of(sycl::span<std::byte> scratch, std::size_t per_item) noexcept {
  const std::size_t padding = -reinterpret_cast<std::uintptr_t>(scratch.data()) % alignof(Entry);
  const std::size_t room = (scratch.size() - (alignof(Entry) - 1)) / (sizeof(Entry) * per_item);
  const std::size_t group_items = detail::local_size<3>().size();
  const sycl::range<3> groups = detail::group_count<3>();
  std::size_t first_item = 0;
  if (is_sub_group_v<Group> && room >= group_items)
    first_item = std::size_t{__falx_sub_group_id()} * __falx_sub_group_width();
  if (room >= group_items * groups.size()) first_item += detail::linearize(detail::group_id<3>(), groups) * group_items;
  return reinterpret_cast<Entry*>(scratch.data() + padding) + first_item * per_item;
}

namespace adl_barrier {

/// Orders keys by the bits that a mask selects.
template <typename Key, sycl::ext::oneapi::experimental::sorting_order Order> class masked_order {
  static_assert(is_radix_order_v<Key, std::less<>>, "a radix sorter takes only numbers: use a default sorter");
  using order = radix_order<Key, Order == decltype(Order)::descending>;
  using bits = typename order::bits_type;

public:
  constexpr masked_order(unsigned long long mask = ~0ULL) noexcept : m_mask(static_cast<bits>(mask)) {}
  /// From a `std::bitset`, whose header is left to the programs that use it.
  template <typename Bitset, typename = decltype(std::declval<const Bitset&>().to_ullong())>
  masked_order(const Bitset& mask) : masked_order(mask.to_ullong()) {}

  bool operator()(Key left, Key right) const noexcept { return rank(left) < rank(right); }

private:
  bits rank(Key key) const noexcept {
    return order::ordered_bits(sycl::bit_cast<Key>(static_cast<bits>(sycl::bit_cast<bits>(key) & m_mask)));
  }

  bits m_mask;
};

/// Sorts the work-items' own keys, and with them their values unless `Carried` is void.
template <typename Key, typename Carried, typename Less, std::size_t Count> class private_sorter {
  static_assert(Count != 0 && Count != sycl::dynamic_extent, "the span needs a fixed size: make it from an array");
  using value_type = std::conditional_t<std::is_void_v<Carried>, no_value, Carried>;
  using entry = sorted_entry<Key, value_type>;
  using no_properties = sycl::ext::oneapi::experimental::empty_properties_t;

public:
  template <std::size_t Extent>
  private_sorter(sycl::span<std::byte, Extent> scratch, Less less = {}) : m_scratch(scratch), m_less(less) {}

  template <typename Group> if_group<Group, Key> operator()(Group g, Key key) {
    static_assert(Count == 1, "this sorter takes several elements from each work-item: pass them as a span");
    (*this)(g, sycl::span<Key, 1>(__builtin_addressof(key), 1), no_properties{});
    return key;
  }
  template <typename Group, typename Properties, if_property_list<Properties> = 0>
  if_group<Group, void> operator()(Group g, sycl::span<Key, Count> keys, Properties list) {
    static_assert(std::is_void_v<Carried>, "this sorter takes values too: use sort_key_value_over_group");
    no_value values[Count];
    (*this)(g, keys, sycl::span(values), list);
  }
  template <typename Group>
  if_group<Group, std::tuple<Key, value_type>> operator()(Group g, Key key, value_type value) {
    static_assert(Count == 1, "this sorter takes several elements from each work-item: pass them as spans");
    (*this)(g, sycl::span<Key, 1>(__builtin_addressof(key), 1),
            sycl::span<value_type, 1>(__builtin_addressof(value), 1), no_properties{});
    return {key, value};
  }
  template <typename Group, typename Properties>
  if_group<Group, void> operator()(Group g, sycl::span<Key, Count> keys, sycl::span<value_type, Count> values,
                                   Properties /*list*/) {
    namespace syclex = sycl::ext::oneapi::experimental;
    constexpr auto blocked = syclex::group_algorithm_data_placement::blocked;
    constexpr bool striped_in = detail::property_or<syclex::input_data_placement_key, Properties>(blocked) != blocked;
    constexpr bool striped_out = detail::property_or<syclex::output_data_placement_key, Properties>(blocked) != blocked;
    entry* const entries = detail::scratch_of<entry, Group>(m_scratch, Count);
    auto by_key = [&](const entry& left, const entry& right) { return m_less(left.key, right.key); };

    sycl::group_barrier(g); // The program may have other uses for the scratch memory, before and after.
    for (std::size_t i = 0; i < Count; ++i)
      ::new (static_cast<void*>(entries + detail::placed_index<striped_in>(g, i, Count))) entry{keys[i], values[i]};
    sycl::group_barrier(g);
    group_merge_sort<Count, entry, Group, entry*, decltype(by_key)>(g, entries, by_key)
        .sort_tile(0, static_cast<std::ptrdiff_t>(g.get_local_linear_range() * Count));
    for (std::size_t i = 0; i < Count; ++i) {
      const entry& sorted = entries[detail::placed_index<striped_out>(g, i, Count)];
      keys[i] = sorted.key;
      values[i] = sorted.value;
    }
    sycl::group_barrier(g);
  }

  /// `items` counts the work-items of the scope.
  static constexpr std::size_t memory_required(sycl::memory_scope /*scope*/, std::size_t items) noexcept {
    return items * Count * sizeof(entry) + alignof(entry) - 1;
  }
  static std::size_t memory_required(const sycl::device& /*where*/, sycl::memory_scope scope,
                                     std::size_t items) noexcept {
    return memory_required(scope, items);
  }

private:
  sycl::span<std::byte> m_scratch;
  Less m_less;
};

} // namespace adl_barrier

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

// A joint sorter needs no memory. It asks for one element, since programs expect an allocation that is not empty.

namespace default_sorters {

template <typename Compare = std::less<>> class joint_sorter {
public:
  template <std::size_t Extent> joint_sorter(span<std::byte, Extent> /*scratch*/, Compare less = {}) : m_less(less) {}

  template <typename Group, typename Iterator>
  falx::detail::if_group<Group, void> operator()(Group g, Iterator first, Iterator last) {
    using value = falx::detail::pointee_t<Iterator>;
    falx::detail::group_merge_sort<4, value, Group, Iterator, Compare>(g, first, m_less).sort(last - first);
  }

  template <typename Key>
  static constexpr std::size_t memory_required(memory_scope /*scope*/, std::size_t /*count*/) noexcept {
    return sizeof(Key);
  }
  template <typename Key>
  static std::size_t memory_required(const device& /*where*/, memory_scope scope, std::size_t count) noexcept {
    return memory_required<Key>(scope, count);
  }

private:
  Compare m_less;
};

template <typename Key, typename Compare = std::less<>, std::size_t ElementsPerWorkItem = 1>
using group_sorter = falx::detail::private_sorter<Key, void, Compare, ElementsPerWorkItem>;

template <typename Key, typename Value, typename Compare = std::less<>, std::size_t ElementsPerWorkItem = 1>
using group_key_value_sorter = falx::detail::private_sorter<Key, Value, Compare, ElementsPerWorkItem>;

} // namespace default_sorters

namespace radix_sorters {

template <typename Key, sorting_order Order = sorting_order::ascending, unsigned BitsPerPass = 4>
class joint_sorter : public default_sorters::joint_sorter<falx::detail::masked_order<Key, Order>> {
public:
  using default_sorters::joint_sorter<falx::detail::masked_order<Key, Order>>::joint_sorter;

  static constexpr std::size_t memory_required(memory_scope /*scope*/, std::size_t /*count*/) noexcept {
    return sizeof(Key);
  }
};

template <typename Key, sorting_order Order = sorting_order::ascending, std::size_t ElementsPerWorkItem = 1,
          unsigned BitsPerPass = 4>
using group_sorter = default_sorters::group_sorter<Key, falx::detail::masked_order<Key, Order>, ElementsPerWorkItem>;

template <typename Key, typename Value, sorting_order Order = sorting_order::ascending,
          std::size_t ElementsPerWorkItem = 1, unsigned BitsPerPass = 4>
using group_key_value_sorter =
    default_sorters::group_key_value_sorter<Key, Value, falx::detail::masked_order<Key, Order>, ElementsPerWorkItem>;

} // namespace radix_sorters

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
