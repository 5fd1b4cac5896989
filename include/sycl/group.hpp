#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/checks.hpp>
#include <sycl/detail/work_group_operations.hpp>
#include <sycl/h_item.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

/// A group stores its id and ranges, because those of a hierarchical kernel differ from those of the launch. The
/// members cost nothing after inlining.
template <int Dimensions = 1> class group : public falx::detail::work_group_operations<Dimensions> {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;
  group(falx::detail::from_kernel, const range_type& local_range) noexcept
      : id_(falx::detail::group_id<Dimensions>()), groups_(falx::detail::group_count<Dimensions>()),
        local_(local_range) {}

  id_type get_group_id() const noexcept { return id_; }
  std::size_t get_group_id(int dimension) const noexcept { return id_[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  id_type get_local_id() const noexcept { return falx::detail::local_id<Dimensions>(); }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[dimension]; }
  range_type get_local_range() const noexcept { return local_; }
  std::size_t get_local_range(int dimension) const noexcept { return local_[dimension]; }
  range_type get_group_range() const noexcept { return groups_; }
  std::size_t get_group_range(int dimension) const noexcept { return groups_[dimension]; }
  range_type get_max_local_range() const noexcept { return local_; }

  std::size_t get_group_linear_id() const noexcept { return falx::detail::linearize(id_, groups_); }
  std::size_t get_local_linear_id() const noexcept { return falx::detail::linearize(get_local_id(), local_); }
  std::size_t get_group_linear_range() const noexcept { return groups_.size(); }
  std::size_t get_local_linear_range() const noexcept { return local_.size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // SYCL 1.2.1's names.
  id_type get_id() const noexcept { return id_; }
  std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return groups_ * local_; }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }

  template <typename F> void parallel_for_work_item(const F& function) const noexcept {
    __falx_item_scope(falx::detail::item_scope::physical_items);
    // The attribute leaves the user's function with one caller, so that it is inlined however large it is.
    const auto visit = [&](const id_type& index)
                           __attribute__((always_inline)) { function(make_item(index, local_, index)); };
    __falx_has_item_threads() ? visit(falx::detail::thread_id<Dimensions>()) : for_each_id(local_, visit);
  }

  template <typename F> void parallel_for_work_item(range_type logical_range, const F& function) const noexcept {
    __falx_item_scope(falx::detail::item_scope::logical_items);
    for_each_id(logical_range, [&](const id_type& index) {
      function(make_item(index, logical_range,
                         __falx_has_item_threads() ? falx::detail::thread_id<Dimensions>() : index % id_type(local_)));
    });
  }

  friend bool operator==(const group& lhs, const group& rhs) noexcept {
    return lhs.id_ == rhs.id_ && lhs.groups_ == rhs.groups_ && lhs.local_ == rhs.local_;
  }
  friend bool operator!=(const group& lhs, const group& rhs) noexcept { return !(lhs == rhs); }

private:
  /// Visits this thread's share of the ids.
  template <int Depth = 0, typename F>
  static void for_each_id(const range_type& extent, const F& visit, id_type index = {}) {
    FALX_IF_CHECKED(const falx::detail::checked_item_loop<Depth> marked;)
    if constexpr (Depth == Dimensions) {
      visit(index);
    } else {
      constexpr unsigned axis = Dimensions - 1 - Depth;
      for (index[Depth] = __falx_thread_id(axis); index[Depth] < extent[Depth];
           index[Depth] += __falx_thread_count(axis)) {
        for_each_id<Depth + 1>(extent, visit, index);
        // This test is usually of constants by the time that a driver compiles the kernel, and then removes the loop.
        if (__falx_has_item_threads() && __falx_thread_count(axis) >= extent[Depth]) break;
      }
    }
  }

  h_item<Dimensions> make_item(const id_type& logical, const range_type& logical_range,
                               const id_type& physical) const noexcept {
    FALX_IF_CHECKED(__falx_checked_next_item(falx::detail::linearize(logical, logical_range));)
    constexpr falx::detail::from_kernel key;
    return {key,
            {key, id_ * id_type(local_) + physical, get_global_range()},
            {key, logical, logical_range},
            {key, physical, local_}};
  }

  id_type id_;
  range_type groups_;
  range_type local_;
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
