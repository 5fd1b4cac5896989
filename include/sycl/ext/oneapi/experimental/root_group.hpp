#pragma once

// sycl_ext_oneapi_root_group: all the work-items of an nd_range as one group, with a barrier.

#include <sycl/detail/hide_macros.inc>

#include <sycl/atomic_ref.hpp>
#include <sycl/ext/oneapi/experimental/forward_progress.hpp>
#include <sycl/ext/oneapi/experimental/use_root_sync_prop.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::ext::oneapi::experimental {

template <int Dimensions> class root_group {
  template <execution_scope Scope>
  static constexpr int dimensions_of = Scope == execution_scope::sub_group ? 1 : Dimensions;
  template <execution_scope Scope> using if_narrower = std::enable_if_t<Scope != execution_scope::root_group, int>;

public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;

  explicit root_group(falx::detail::from_kernel) noexcept {}

  id_type get_group_id() const noexcept { return {}; }
  id_type get_local_id() const noexcept { return falx::detail::global_id<Dimensions>(); }
  range_type get_group_range() const noexcept { return range_type() + 1; }
  range_type get_local_range() const noexcept { return falx::detail::global_size<Dimensions>(); }
  range_type get_max_local_range() const noexcept { return get_local_range(); }

  std::size_t get_group_linear_id() const noexcept { return 0; }
  std::size_t get_local_linear_id() const noexcept {
    return falx::detail::linearize(get_local_id(), get_local_range());
  }
  std::size_t get_group_linear_range() const noexcept { return 1; }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  template <execution_scope Scope, if_narrower<Scope> = 0> id<dimensions_of<Scope>> get_id() const noexcept {
    if constexpr (Scope == execution_scope::work_item)
      return get_local_id();
    else if constexpr (Scope == execution_scope::work_group)
      return falx::detail::group_id<Dimensions>();
    else
      return get_linear_id<execution_scope::work_group>() * __falx_sub_group_count() + __falx_sub_group_id();
  }
  template <execution_scope Scope, if_narrower<Scope> = 0> range<dimensions_of<Scope>> get_range() const noexcept {
    if constexpr (Scope == execution_scope::work_item)
      return get_local_range();
    else if constexpr (Scope == execution_scope::work_group)
      return falx::detail::group_count<Dimensions>();
    else
      return get_linear_range<execution_scope::work_group>() * __falx_sub_group_count();
  }
  template <execution_scope Scope, if_narrower<Scope> = 0> std::size_t get_linear_id() const noexcept {
    return falx::detail::linearize(get_id<Scope>(), get_range<Scope>());
  }
  template <execution_scope Scope, if_narrower<Scope> = 0> std::size_t get_linear_range() const noexcept {
    return get_range<Scope>().size();
  }

  friend bool operator==(const root_group&, const root_group&) noexcept { return true; }
  friend bool operator!=(const root_group&, const root_group&) noexcept { return false; }
};

namespace this_work_item {
template <int Dimensions> root_group<Dimensions> get_root_group() noexcept {
  return root_group<Dimensions>{falx::detail::from_kernel{}};
}
} // namespace this_work_item

namespace this_kernel {
using this_work_item::get_root_group;
} // namespace this_kernel

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

/// Waits until one work-item of every work-group has called this. The groups' additions sum to 2^31, so the last one
/// flips the word's top bit, and leaves the other bits at zero for the next barrier.
template <typename Word> void meet_other_groups(Word* word, std::size_t group, std::size_t groups) noexcept {
  constexpr Word top_bit = Word{1} << 31;
  const sycl::atomic_ref<Word, sycl::memory_order::acq_rel, sycl::memory_scope::device> arrivals(*word);
  const Word before = arrivals.fetch_add(group == 0 ? top_bit - static_cast<Word>(groups - 1) : 1);
  while (((arrivals.load() ^ before) & top_bit) == 0) {
  }
}

} // namespace falx::detail

namespace sycl {

template <int Dimensions>
void group_barrier(ext::oneapi::experimental::root_group<Dimensions> g,
                   memory_scope fence_scope = memory_scope::device) {
  constexpr auto work_group = ext::oneapi::experimental::execution_scope::work_group;
  const std::size_t groups = g.template get_linear_range<work_group>();
  const bool is_first = nd_item<Dimensions>{falx::detail::from_kernel{}}.get_local_linear_id() == 0;
  const bool is_wider = fence_scope > memory_scope::device;

  if (is_wider) __falx_fence(memory_order::acq_rel, fence_scope);
  __falx_barrier();
  // On the CPU, the runtime allows only one work-group.
  if (!__falx_is_cpu() && groups > 1 && is_first)
    falx::detail::meet_other_groups(__falx_root_barrier(), g.template get_linear_id<work_group>(), groups);
  __falx_barrier();
  if (is_wider) __falx_fence(memory_order::acquire, fence_scope);
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
