#pragma once

// The iterator of the zip, transform and sliding views. It computes its elements from other iterators, on the host or
// in a kernel.

#include <dr/detail/plan.hpp>

namespace dr::detail {

/// A tuple that is trivially copyable if its members are, so that a kernel can capture it.
template <std::size_t Index, typename T> struct pack_member {
  T value;
};
template <typename Indices, typename... T> struct pack;
template <std::size_t... Index, typename... T>
struct pack<std::index_sequence<Index...>, T...> : pack_member<Index, T>... {
  template <typename F> decltype(auto) apply(F&& f) const { return f(pack_member<Index, T>::value...); }
};

/// Makes a function object assignable and default-constructible, as an iterator's members must be.
template <typename F> class function_box {
  static_assert(sycl::is_device_copyable_v<F>, "a view's function is copied to devices: capture only plain values");

public:
  function_box() = default;
  explicit function_box(const F& function) { ::new (static_cast<void*>(bytes_)) F(function); }
  const F& get() const { return *std::launder(reinterpret_cast<const F*>(bytes_)); }

private:
  alignas(F) std::byte bytes_[sizeof(F)] = {};
};

// A rule is a function object that computes an element from the base iterators.

template <typename... T> struct zipped : std::type_identity<rng::common_tuple<T...>> {
  using plain = std::tuple<T...>;
};
template <typename A, typename B> struct zipped<A, B> : std::type_identity<rng::common_pair<A, B>> {
  using plain = std::pair<A, B>;
};

struct zip_rule {
  template <typename... It> using value = typename zipped<std::iter_value_t<It>...>::plain;
  template <typename... It> auto operator()(const It&... it) const {
    return typename zipped<std::iter_reference_t<It>...>::type(*it...);
  }
};

template <typename F> struct transform_rule {
  template <typename It> using result = std::invoke_result_t<const F&, std::iter_reference_t<It>>;
  template <typename It> using value = std::remove_cvref_t<result<It>>;
  /// Returns by value if the base element is a temporary, because a reference into it would dangle.
  template <typename It>
  auto operator()(const It& it) const
      -> std::conditional_t<std::is_reference_v<std::iter_reference_t<It>>, result<It>, value<It>> {
    return function.get()(*it);
  }
  function_box<F> function;
};

/// The base iterator points to the window's centre, and the window belongs to that element's rank.
struct window_rule {
  template <typename It> using value = view<It>;
  template <typename It> view<It> operator()(const It& it) const {
    return {it - static_cast<std::ptrdiff_t>(around.before), around.before + 1 + around.after};
  }
  margins around;
};

template <typename... It> struct named_world {};
template <typename... It>
  requires(placed_iterator<It> || ...)
struct named_world<It...> {
  using world = world_t<It...>;
};

} // namespace dr::detail

namespace dr::detail::no_adl {

template <typename It> margins halo_of(const It& it) {
  if constexpr (requires { it.halo(); })
    return it.halo();
  else
    return {};
}

} // namespace dr::detail::no_adl

namespace dr::detail {

template <typename Rule, typename... It>
class derived_iterator
    : public falx::detail::iterator_facade<derived_iterator<Rule, It...>, typename Rule::template value<It...>,
                                           std::invoke_result_t<const Rule&, It...>>,
      public named_world<It...> {
  static constexpr bool is_placed = (placed_iterator<It> || ...);

public:
  derived_iterator() = default;
  explicit derived_iterator(const Rule& rule, const It&... base) : rule_(rule), bases_{{base}...} {}

  std::invoke_result_t<const Rule&, It...> operator[](std::ptrdiff_t n) const {
    return bases_.apply([&](const It&... base) -> decltype(auto) { return rule_(base + (offset_ + n)...); });
  }
  void advance(std::ptrdiff_t n) { offset_ += n; }
  std::ptrdiff_t distance_from(const derived_iterator& other) const { return offset_ - other.offset_; }

  /// Calls `f` with the bases' iterators at this position.
  template <typename F> auto with_bases(F f) const {
    return bases_.apply([&](const It&... base) { return f(base + offset_...); });
  }
  const auto& bases() const { return bases_; }

  place where() const
    requires is_placed
  {
    return with_bases([](const It&... base) { return detail::joint_place(base...); });
  }
  auto segments(std::size_t count = endless) const
    requires is_placed
  {
    return detail::cut_segments(*this, count);
  }
  margins halo() const {
    return with_bases([](const It&... base) {
      return margins{std::max({detail::halo_of(base).before...}), std::max({detail::halo_of(base).after...})};
    });
  }

  auto local() const
    requires is_placed
  {
    return rebuilt([](const auto& base) {
      if constexpr (has_local<decltype(base)>)
        return ranges::local(base);
      else
        return base;
    });
  }

  template <typename Stage> auto localise(Stage& stage, std::size_t count, margins around) const {
    if constexpr (std::same_as<Rule, window_rule>)
      around = {around.before + rule_.around.before, around.after + rule_.around.after};
    return rebuilt([&](const auto& base) { return detail::localise(base, stage, count, around); });
  }

private:
  /// Returns this iterator with `f` applied to each base. The braces fix the order of the calls, which must be the same
  /// in every process.
  template <typename F> auto rebuilt(F f) const {
    return with_bases(
        [&](const It&... base) { return derived_iterator<Rule, decltype(f(base))...>{rule_, f(base)...}; });
  }

  Rule rule_{};
  pack<std::index_sequence_for<It...>, It...> bases_{};
  std::ptrdiff_t offset_ = 0;
};

} // namespace dr::detail
