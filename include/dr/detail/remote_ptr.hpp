#pragma once

// A pointer to device memory that the host can dereference too, at the cost of one copy for each access.

#include <dr/detail/segments.hpp>
#include <falx/algorithms/iterators.hpp>

#include <bit>

#if __has_include(<fmt/core.h>)
#include <fmt/core.h>
#endif

namespace dr::detail {

template <typename T, typename World> class remote_ref {
  using value = std::remove_const_t<T>;

public:
  explicit remote_ref(T* address, typename World::home home = {}) : address_(address), home_(home) {}
  remote_ref(const remote_ref&) = default;

  operator value() const {
    if (__falx_is_device()) return *address_;
    alignas(T) std::byte bytes[sizeof(T)];
    World::read(home_, address_, bytes, sizeof(T));
    return *reinterpret_cast<const T*>(bytes);
  }

  const remote_ref& operator=(const value& source) const
    requires(!std::is_const_v<T>)
  {
    if (__falx_is_device())
      *address_ = source;
    else
      World::write(home_, address_, std::addressof(source), sizeof(T));
    return *this;
  }
  const remote_ref& operator=(const remote_ref& source) const { return *this = source.get(); }

  const remote_ref& operator+=(const value& operand) const { return *this = get() + operand; }
  const remote_ref& operator-=(const value& operand) const { return *this = get() - operand; }
  const remote_ref& operator*=(const value& operand) const { return *this = get() * operand; }
  const remote_ref& operator/=(const value& operand) const { return *this = get() / operand; }

  friend void swap(remote_ref a, remote_ref b) {
    const value old = a.get();
    a = b;
    b = old;
  }

private:
  value get() const { return *this; }

  T* address_;
  typename World::home home_;
};

template <typename T, typename World>
class remote_ptr
    : public falx::detail::iterator_facade<remote_ptr<T, World>, std::remove_const_t<T>, remote_ref<T, World>> {
public:
  using world = World;
  using element_type = T;

  remote_ptr() = default;
  remote_ptr(std::nullptr_t) {}
  remote_ptr(T* address, typename World::home home = {}) : address_(address), home_(home) {}
  template <typename U>
    requires std::same_as<const U, T> && (!std::same_as<U, T>)
  remote_ptr(const remote_ptr<U, World>& other) : remote_ptr(other.local(), other.home()) {}

  remote_ref<T, World> operator[](std::ptrdiff_t n) const { return remote_ref<T, World>(address_ + n, home_); }
  void advance(std::ptrdiff_t n) { address_ += n; }
  std::ptrdiff_t distance_from(const remote_ptr& other) const { return address_ - other.address_; }
  explicit operator bool() const { return address_ != nullptr; }

  T* local() const { return address_; }
  T* get_raw_pointer() const { return address_; }
  typename World::home home() const { return home_; }
  std::size_t rank() const { return World::rank_of(home_, address_); }
  place where() const { return {rank()}; }

  template <typename Stage> T* localise(Stage& stage, std::size_t count, margins around) const {
    return stage.reach(location{rank()}, address_, count, around);
  }

private:
  T* address_ = nullptr;
  typename World::home home_{};
};

} // namespace dr::detail

#ifdef FMT_VERSION
template <typename T, typename World, typename Char>
struct fmt::formatter<dr::detail::remote_ref<T, World>, Char,
                      std::enable_if_t<fmt::is_formattable<std::remove_const_t<T>, Char>::value>>
    : fmt::formatter<std::remove_const_t<T>, Char> {
  template <typename Context> auto format(const std::remove_const_t<T>& value, Context& context) const {
    return fmt::formatter<std::remove_const_t<T>, Char>::format(value, context);
  }
};
#endif
