#pragma once

// The members that vec shares with its swizzles, and the swizzle itself.

#include <sycl/bit_cast.hpp>
#include <sycl/detail/adl.hpp>
#include <sycl/detail/lane_operators.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/rounding_mode.hpp>

namespace falx::detail {

/// The lanes that a swizzle selects, in four bits each, with the first in the lowest bits. This is a value and not a
/// template argument, so all swizzles of one length share a class. The optimiser folds it.
using lane_picks = std::uint64_t;

constexpr std::size_t picked_lane(lane_picks picks, std::size_t i) { return (picks >> (4 * i)) & 15; }

constexpr bool is_vec_size(std::size_t n) { return (n >= 1 && n <= 4) || n == 8 || n == 16; }

} // namespace falx::detail

namespace falx::detail::adl_barrier {

template <typename T, int N> class swizzle_view;

/// `Self` provides `operator[]` and `pick<M>(lane_picks)`. Its lanes have the type `Lane`, or `ConstLane` in a const
/// object.
template <typename Self, typename Lane, typename ConstLane, int N>
class vec_members : public lanewise::operators<Self> {
  using T = std::remove_const_t<Lane>;

  constexpr Self& self() { return static_cast<Self&>(*this); }
  constexpr const Self& self() const { return static_cast<const Self&>(*this); }

  template <int... Index> static constexpr lane_picks picks_of() {
    static_assert(is_vec_size(sizeof...(Index)), "a swizzle has 1, 2, 3, 4, 8 or 16 elements");
    static_assert(((Index >= 0 && Index < N) && ...), "the vec has no such element");
    lane_picks picks = 0;
    int shift = 0;
    ((picks |= lane_picks{Index} << shift, shift += 4), ...);
    return picks;
  }

  static constexpr bool picks_within(lane_picks picks) {
    return picks == 0 || (picked_lane(picks, 0) < N && picks_within(picks >> 4));
  }

  static constexpr int half_size = (N + 1) / 2;

public:
  using falx_lanes = vec_lanes<T, N>;
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * (N == 3 ? 4 : N); }
  static constexpr std::size_t get_count() noexcept { return size(); }
  static constexpr std::size_t get_size() noexcept { return byte_size(); }

  constexpr operator sole_lane_t<T, N>() const { return self()[0]; }
  template <typename U, std::enable_if_t<N == 1 && std::is_scalar_v<U> && !std::is_same_v<U, T>, int> = 0,
            typename = decltype(static_cast<U>(std::declval<T>()))>
  explicit constexpr operator U() const {
    return static_cast<U>(self()[0]);
  }

  template <typename ConvertT, sycl::rounding_mode Mode = sycl::rounding_mode::automatic>
  constexpr sycl::vec<ConvertT, N> convert() const {
    return detail::map_lanes<sycl::vec<ConvertT, N>>([](T x) { return detail::convert_rounding<ConvertT, Mode>(x); },
                                                     self());
  }

  template <typename AsT> constexpr AsT as() const { return sycl::bit_cast<AsT, sycl::vec<T, N>>(self()); }

  void store(std::size_t offset, T* pointer) const {
    const sycl::vec<T, N> value = self();
    detail::each_lane<N>([&](std::size_t i) { pointer[offset * N + i] = value[i]; });
  }
  template <sycl::addrspace Space, sycl::access::decorated Decorated>
  void store(std::size_t offset, sycl::multi_ptr<T, Space, Decorated> pointer) const {
    store(offset, pointer.get());
  }

#define FALX_LOAD(qualifier)                                                                                           \
  void load(std::size_t offset, const T* pointer) qualifier {                                                          \
    sycl::vec<T, N> value{};                                                                                           \
    detail::each_lane<N>([&](std::size_t i) { value[i] = pointer[offset * N + i]; });                                  \
    self() = value;                                                                                                    \
  }                                                                                                                    \
  template <sycl::addrspace Space, sycl::access::decorated Decorated, typename U>                                      \
  void load(std::size_t offset, sycl::multi_ptr<U, Space, Decorated> pointer) qualifier {                              \
    load(offset, pointer.get());                                                                                       \
  }
  FALX_LOAD()
  FALX_LOAD(const)
#undef FALX_LOAD

  // A member of a class template is instantiated only when it is called, so each can check its own availability with a
  // static_assert.
  // clang-format off
#define FALX_MEMBER(name, available, result, const_result, ...)                                                        \
  constexpr result name() {                                                                                            \
    static_assert(available, "a vec of this size has no " #name "()");                                                 \
    return __VA_ARGS__;                                                                                                \
  }                                                                                                                    \
  constexpr const_result name() const {                                                                                \
    static_assert(available, "a vec of this size has no " #name "()");                                                 \
    return __VA_ARGS__;                                                                                                \
  }
#define FALX_LANE(name, index) FALX_MEMBER(name, index < N, Lane&, ConstLane&, self()[index])
#define FALX_SWIZZLE(name, available, count, picks)                                                                    \
  FALX_MEMBER(name, available, auto, auto, self().template pick<count>(picks))

  FALX_LANE(x, 0) FALX_LANE(y, 1) FALX_LANE(z, 2) FALX_LANE(w, 3)
  FALX_LANE(r, 0) FALX_LANE(g, 1) FALX_LANE(b, 2) FALX_LANE(a, 3)
  FALX_LANE(s0, 0) FALX_LANE(s1, 1) FALX_LANE(s2, 2) FALX_LANE(s3, 3)
  FALX_LANE(s4, 4) FALX_LANE(s5, 5) FALX_LANE(s6, 6) FALX_LANE(s7, 7)
  FALX_LANE(s8, 8) FALX_LANE(s9, 9) FALX_LANE(sA, 10) FALX_LANE(sB, 11)
  FALX_LANE(sC, 12) FALX_LANE(sD, 13) FALX_LANE(sE, 14) FALX_LANE(sF, 15)

  // A vec of three has no fourth lane, so `hi` and `odd` repeat their first lane. In an assignment, the first element
  // wins.
  FALX_SWIZZLE(lo, N > 1, half_size, 0x76543210)
  FALX_SWIZZLE(hi, N > 1, half_size, N == 3 ? 0x22 : 0xFEDCBA9876543210 >> (4 * half_size))
  FALX_SWIZZLE(even, N > 1, half_size, 0xECA86420)
  FALX_SWIZZLE(odd, N > 1, half_size, N == 3 ? 0x11 : 0xFDB97531)

#ifdef SYCL_SIMPLE_SWIZZLES
  // Defines every swizzle name of two to four letters. Each macro appends one letter, because a macro cannot be
  // recursive.
#define FALX_NAMED(name, count, picks) FALX_SWIZZLE(name, picks_within(picks), count, picks)
#define FALX_FOURTH(name, picks, p, q, r, s)                                                                           \
  FALX_NAMED(name, 3, picks)                                                                                           \
  FALX_NAMED(name##p, 4, picks) FALX_NAMED(name##q, 4, picks | 0x1000)                                                 \
  FALX_NAMED(name##r, 4, picks | 0x2000) FALX_NAMED(name##s, 4, picks | 0x3000)
#define FALX_THIRD(name, picks, p, q, r, s)                                                                            \
  FALX_NAMED(name, 2, picks)                                                                                           \
  FALX_FOURTH(name##p, picks, p, q, r, s) FALX_FOURTH(name##q, picks | 0x100, p, q, r, s)                              \
  FALX_FOURTH(name##r, picks | 0x200, p, q, r, s) FALX_FOURTH(name##s, picks | 0x300, p, q, r, s)
#define FALX_SECOND(name, picks, p, q, r, s)                                                                           \
  FALX_THIRD(name##p, picks, p, q, r, s) FALX_THIRD(name##q, picks | 0x10, p, q, r, s)                                 \
  FALX_THIRD(name##r, picks | 0x20, p, q, r, s) FALX_THIRD(name##s, picks | 0x30, p, q, r, s)
#define FALX_FIRST(p, q, r, s)                                                                                         \
  FALX_SECOND(p, 0, p, q, r, s) FALX_SECOND(q, 1, p, q, r, s)                                                          \
  FALX_SECOND(r, 2, p, q, r, s) FALX_SECOND(s, 3, p, q, r, s)
  FALX_FIRST(x, y, z, w)
  FALX_FIRST(r, g, b, a)
#undef FALX_FIRST
#undef FALX_SECOND
#undef FALX_THIRD
#undef FALX_FOURTH
#undef FALX_NAMED
#endif
#undef FALX_SWIZZLE
#undef FALX_LANE
#undef FALX_MEMBER
      // clang-format on

      template <int... Index>
      constexpr swizzle_view<Lane, sizeof...(Index)> swizzle() {
    constexpr lane_picks picks = picks_of<Index...>();
    return self().template pick<sizeof...(Index)>(picks);
  }
  template <int... Index> constexpr swizzle_view<ConstLane, sizeof...(Index)> swizzle() const {
    constexpr lane_picks picks = picks_of<Index...>();
    return self().template pick<sizeof...(Index)>(picks);
  }
};

/// A view of some lanes of a vec, which must outlive it. `Lane` is const where the vec is.
template <typename Lane, int N> class swizzle_view : public vec_members<swizzle_view<Lane, N>, Lane, Lane, N> {
  using value = sycl::vec<std::remove_const_t<Lane>, N>;

public:
  constexpr swizzle_view(Lane* lanes, lane_picks picks) : lanes_(lanes), picks_(picks) {}
  swizzle_view(const swizzle_view&) = default;

  constexpr Lane& operator[](int index) const { return lanes_[picked_lane(picks_, index)]; }

  /// Reads every lane before writing any, so both sides may be views of the same vec.
  template <typename X, std::enable_if_t<lanewise::takes_v<value, X>, int> = 0>
  constexpr const swizzle_view& operator=(const X& source) const {
    const value copy = detail::as_lanes<value>(source);
    detail::each_lane<N>([&](std::size_t i) { (*this)[N - 1 - i] = copy[N - 1 - i]; });
    return *this;
  }
  constexpr const swizzle_view& operator=(const value& source) const { return operator= <value>(source); }
  constexpr const swizzle_view& operator=(const swizzle_view& source) const { return *this = value(source); }

private:
  friend vec_members<swizzle_view, Lane, Lane, N>;

  template <int M> constexpr swizzle_view<Lane, M> pick(lane_picks picks) const {
    lane_picks composed = 0;
    detail::each_lane<M>([&](std::size_t i) { composed |= picked_lane(picks_, picked_lane(picks, i)) << (4 * i); });
    return {lanes_, composed};
  }

  Lane* lanes_;
  lane_picks picks_;
};

} // namespace falx::detail::adl_barrier
