#pragma once

// sycl_khr_group_interface: shorter names for what `group` and `sub_group` tell.

#include <sycl/detail/hide_macros.inc>

#include <sycl/group.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/sub_group.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

// The members that describe a group's shape need C++23's std::extents. `size_of` is an expression in `dimension`.
#if __cplusplus > 202002L && __has_include(<mdspan>)
#include <mdspan>
#define FALX_EXTENTS(size_of, ...)                                                                                     \
  using extents_type = __VA_ARGS__;                                                                                    \
  constexpr extents_type extents() const noexcept {                                                                    \
    std::array<typename extents_type::index_type, dimensions> sizes{};                                                 \
    for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = extent(i);                                               \
    return extents_type(sizes);                                                                                        \
  }                                                                                                                    \
  constexpr typename extents_type::index_type extent([[maybe_unused]] std::size_t dimension) const noexcept {          \
    return size_of;                                                                                                    \
  }                                                                                                                    \
  static constexpr std::size_t rank() noexcept { return extents_type::rank(); }                                        \
  static constexpr std::size_t rank_dynamic() noexcept { return extents_type::rank_dynamic(); }                        \
  static constexpr std::size_t static_extent(std::size_t dimension) noexcept {                                         \
    return extents_type::static_extent(dimension);                                                                     \
  }
#else
#define FALX_EXTENTS(size_of, ...)
#endif

namespace sycl::khr {

template <int Dimensions = 1> class work_group {
public:
  using id_type = sycl::id<Dimensions>;
  using linear_id_type = std::size_t;
  using range_type = sycl::range<Dimensions>;
  using size_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  work_group(const group<Dimensions>& g) noexcept : m_group(g) {}
  operator group<Dimensions>() const noexcept { return m_group; }

  id_type id() const noexcept { return m_group.get_group_id(); }
  linear_id_type linear_id() const noexcept { return m_group.get_group_linear_id(); }
  range_type range() const noexcept { return m_group.get_group_range(); }
  size_type size() const noexcept { return m_group.get_local_linear_range(); }
  FALX_EXTENTS(m_group.get_local_range(static_cast<int>(dimension)), std::dextents<std::size_t, Dimensions>)

  friend bool operator==(const work_group& lhs, const work_group& rhs) noexcept { return lhs.m_group == rhs.m_group; }
  friend bool operator!=(const work_group& lhs, const work_group& rhs) noexcept { return !(lhs == rhs); }

private:
  group<Dimensions> m_group;
};

class sub_group {
public:
  using id_type = sycl::id<1>;
  using linear_id_type = std::uint32_t;
  using range_type = sycl::range<1>;
  using size_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group(const sycl::sub_group& g) noexcept : m_group(g) {}
  operator sycl::sub_group() const noexcept { return m_group; }

  id_type id() const noexcept { return m_group.get_group_id(); }
  linear_id_type linear_id() const noexcept { return m_group.get_group_linear_id(); }
  range_type range() const noexcept { return m_group.get_group_range(); }
  size_type size() const noexcept { return m_group.get_local_linear_range(); }
  size_type max_size() const noexcept { return static_cast<size_type>(m_group.get_max_local_range()[0]); }
  FALX_EXTENTS(size(), std::dextents<std::uint32_t, 1>)

  friend bool operator==(const sub_group& lhs, const sub_group& rhs) noexcept { return lhs.m_group == rhs.m_group; }
  friend bool operator!=(const sub_group& lhs, const sub_group& rhs) noexcept { return !(lhs == rhs); }

private:
  sycl::sub_group m_group;
};

template <typename ParentGroup> class member_item {
  using core_group =
      std::conditional_t<std::is_same_v<ParentGroup, sub_group>, sycl::sub_group, group<ParentGroup::dimensions>>;

public:
  using id_type = typename ParentGroup::id_type;
  using linear_id_type = typename ParentGroup::linear_id_type;
  using range_type = typename ParentGroup::range_type;
  using size_type = typename ParentGroup::size_type;
  static constexpr int dimensions = ParentGroup::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  member_item(falx::detail::from_kernel, const ParentGroup& parent) noexcept : m_parent(parent) {}

  id_type id() const noexcept { return m_parent.get_local_id(); }
  linear_id_type linear_id() const noexcept { return m_parent.get_local_linear_id(); }
  range_type range() const noexcept { return m_parent.get_local_range(); }
  constexpr size_type size() const noexcept { return 1; }
  FALX_EXTENTS(1, std::conditional_t<dimensions == 1, std::extents<size_type, 1>,
                                     std::conditional_t<dimensions == 2, std::extents<size_type, 1, 1>,
                                                        std::extents<size_type, 1, 1, 1>>>)

  friend bool operator==(const member_item& lhs, const member_item& rhs) noexcept {
    return lhs.m_parent == rhs.m_parent;
  }
  friend bool operator!=(const member_item& lhs, const member_item& rhs) noexcept { return !(lhs == rhs); }

private:
  core_group m_parent;
};

template <
    typename Group,
    std::enable_if_t<std::is_same_v<Group, work_group<Group::dimensions>> || std::is_same_v<Group, sub_group>, int> = 0>
member_item<Group> get_member_item(const Group& g) noexcept {
  return {falx::detail::from_kernel{}, g};
}

template <typename Group, typename = decltype(khr::get_member_item(std::declval<Group>()))>
bool leader_of(const Group& g) noexcept {
  return khr::get_member_item(g).linear_id() == 0;
}
template <typename ParentGroup> bool leader_of(const member_item<ParentGroup>& /*item*/) noexcept { return true; }

} // namespace sycl::khr

#undef FALX_EXTENTS

#include <sycl/detail/restore_macros.inc>
