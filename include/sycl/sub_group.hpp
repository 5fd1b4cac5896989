#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/index_space.hpp>
#include <sycl/detail/sub_group_collectives.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;
  explicit sub_group(falx::detail::from_kernel) noexcept {}

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_max_local_range() const noexcept { return __falx_sub_group_width(); }

  linear_id_type get_group_linear_id() const noexcept { return __falx_sub_group_id(); }
  linear_id_type get_local_linear_id() const noexcept { return __falx_sub_group_lane(); }
  linear_id_type get_group_linear_range() const noexcept { return __falx_sub_group_count(); }
  linear_id_type get_local_linear_range() const noexcept { return __falx_sub_group_size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // The members that preceded SYCL 2020's group functions.

  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __falx_sub_group_barrier();
  }

  template <typename T> T shuffle(T x, id_type lane) const noexcept {
    return falx::detail::shuffle(x, static_cast<linear_id_type>(lane[0]));
  }
  /// If the source lane is out of range, a work-item gets its own value, as code ported from CUDA expects.
  template <typename T> T shuffle_down(T x, linear_id_type delta) const noexcept {
    const linear_id_type lane = get_local_linear_id();
    return falx::detail::shuffle(x, delta < __falx_sub_group_width() - lane ? lane + delta : lane);
  }
  template <typename T> T shuffle_up(T x, linear_id_type delta) const noexcept {
    const linear_id_type lane = get_local_linear_id();
    return falx::detail::shuffle(x, delta <= lane ? lane - delta : lane);
  }
  template <typename T> T shuffle_xor(T x, id_type mask) const noexcept { return shuffle(x, get_local_id() ^ mask); }

  /// Lane n loads element n. The elements of one lane's vec are strided by the sub-group's width.
  template <typename Pointer> auto load(Pointer source) const { return source[get_local_linear_id()]; }
  template <int N, typename Pointer> auto load(Pointer source) const {
    using element = std::decay_t<decltype(*source)>;
    vec<element, N> loaded;
    for (int i = 0; i < N; ++i) loaded[i] = load(source + i * __falx_sub_group_width());
    return loaded;
  }
  template <typename Pointer, typename T> void store(Pointer destination, const T& x) const {
    destination[get_local_linear_id()] = x;
  }
  template <int N, typename T, typename Pointer,
            std::enable_if_t<std::is_same_v<std::decay_t<decltype(*std::declval<Pointer>())>, T>, int> = 0>
  void store(Pointer destination, const vec<T, N>& x) const {
    for (int i = 0; i < N; ++i) store(destination + i * __falx_sub_group_width(), x[i]);
  }

  friend bool operator==(const sub_group&, const sub_group&) noexcept { return true; }
  friend bool operator!=(const sub_group&, const sub_group&) noexcept { return false; }
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
