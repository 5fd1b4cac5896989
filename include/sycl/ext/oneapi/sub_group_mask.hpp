#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/functional.hpp>
#include <sycl/sub_group.hpp>

#include <cstdint>
#include <type_traits>

namespace sycl::ext::oneapi {

/// One bit for each lane of a sub-group. Bits from `size()` on are always clear.
class sub_group_mask {
  template <typename T> using if_integer = std::enable_if_t<std::is_integral_v<T>, int>;

public:
  static constexpr std::size_t max_bits = 64;

  class reference {
  public:
    reference(const reference&) noexcept = default;
    reference& operator=(bool value) noexcept { return mask_.set(index_, value), *this; }
    reference& operator=(const reference& other) noexcept { return *this = static_cast<bool>(other); }
    operator bool() const noexcept { return mask_.test(index_); }
    bool operator~() const noexcept { return !*this; }
    reference& flip() noexcept { return mask_.flip(index_), *this; }

  private:
    friend sub_group_mask;
    reference(sub_group_mask& mask, std::size_t index) noexcept : mask_(mask), index_(index) {}

    sub_group_mask& mask_;
    std::size_t index_;
  };

  sub_group_mask() noexcept : sub_group_mask(0) {}
  /// The mask has the kernel's sub-group width, and on the host the most there can be.
  sub_group_mask(unsigned long long bits) noexcept : size_(__falx_is_device() ? __falx_sub_group_width() : max_bits) {
    assign(bits);
  }
  template <typename T, std::size_t N, if_integer<T> = 0>
  sub_group_mask(const marray<T, N>& bits) noexcept : sub_group_mask() {
    insert_bits(bits);
  }

  bool test(id<1> index) const noexcept { return (shifted_down(bits_, index) & 1) != 0; }
  bool operator[](id<1> index) const noexcept { return test(index); }
  reference operator[](id<1> index) noexcept { return {*this, index}; }

  bool all() const noexcept { return count() == size_; }
  bool any() const noexcept { return bits_ != 0; }
  bool none() const noexcept { return bits_ == 0; }
  std::uint32_t count() const noexcept { return static_cast<std::uint32_t>(__builtin_popcountll(bits_)); }
  std::uint32_t size() const noexcept { return size_; }
  /// Each is `size()` where no bit is set.
  id<1> find_low() const noexcept { return any() ? static_cast<std::uint32_t>(__builtin_ctzll(bits_)) : size_; }
  id<1> find_high() const noexcept { return any() ? static_cast<std::uint32_t>(63 - __builtin_clzll(bits_)) : size_; }

  template <typename T, if_integer<T> = 0> void insert_bits(T bits, id<1> position = 0) noexcept {
    const std::uint64_t field = ~shifted_up(~std::uint64_t{0}, 8 * sizeof(T));
    assign((bits_ & ~shifted_up(field, position)) | shifted_up(static_cast<std::uint64_t>(bits) & field, position));
  }
  template <typename T, std::size_t N, if_integer<T> = 0>
  void insert_bits(const marray<T, N>& bits, id<1> position = 0) noexcept {
    for (std::size_t i = 0; i < N; ++i) insert_bits(bits[i], position + i * 8 * sizeof(T));
  }
  template <typename T, if_integer<T> = 0> void extract_bits(T& bits, id<1> position = 0) const noexcept {
    bits = static_cast<T>(shifted_down(bits_, position));
  }
  template <typename T, std::size_t N, if_integer<T> = 0>
  void extract_bits(marray<T, N>& bits, id<1> position = 0) const noexcept {
    for (std::size_t i = 0; i < N; ++i) extract_bits(bits[i], position + i * 8 * sizeof(T));
  }

  void set() noexcept { assign(~std::uint64_t{0}); }
  void set(id<1> index, bool value = true) noexcept {
    assign((bits_ & ~shifted_up(1, index)) | shifted_up(value, index));
  }
  void reset() noexcept { assign(0); }
  void reset(id<1> index) noexcept { set(index, false); }
  void reset_low() noexcept { reset(find_low()); }
  void reset_high() noexcept { reset(find_high()); }
  void flip() noexcept { assign(~bits_); }
  void flip(id<1> index) noexcept { assign(bits_ ^ shifted_up(1, index)); }

  bool operator==(const sub_group_mask& other) const noexcept { return bits_ == other.bits_; }
  bool operator!=(const sub_group_mask& other) const noexcept { return bits_ != other.bits_; }

  sub_group_mask& operator&=(const sub_group_mask& other) noexcept { return assign(bits_ & other.bits_); }
  sub_group_mask& operator|=(const sub_group_mask& other) noexcept { return assign(bits_ | other.bits_); }
  sub_group_mask& operator^=(const sub_group_mask& other) noexcept { return assign(bits_ ^ other.bits_); }
  sub_group_mask& operator<<=(std::size_t distance) noexcept { return assign(shifted_up(bits_, distance)); }
  sub_group_mask& operator>>=(std::size_t distance) noexcept { return assign(shifted_down(bits_, distance)); }

  sub_group_mask operator~() const noexcept { return sub_group_mask(*this).assign(~bits_); }
  sub_group_mask operator<<(std::size_t distance) const noexcept { return sub_group_mask(*this) <<= distance; }
  sub_group_mask operator>>(std::size_t distance) const noexcept { return sub_group_mask(*this) >>= distance; }
  friend sub_group_mask operator&(sub_group_mask lhs, const sub_group_mask& rhs) noexcept { return lhs &= rhs; }
  friend sub_group_mask operator|(sub_group_mask lhs, const sub_group_mask& rhs) noexcept { return lhs |= rhs; }
  friend sub_group_mask operator^(sub_group_mask lhs, const sub_group_mask& rhs) noexcept { return lhs ^= rhs; }

private:
  static std::uint64_t shifted_up(std::uint64_t bits, std::size_t distance) noexcept {
    return distance < max_bits ? bits << distance : 0;
  }
  static std::uint64_t shifted_down(std::uint64_t bits, std::size_t distance) noexcept {
    return distance < max_bits ? bits >> distance : 0;
  }

  sub_group_mask& assign(std::uint64_t bits) noexcept {
    bits_ = bits & ~shifted_up(~std::uint64_t{0}, size_);
    return *this;
  }

  std::uint64_t bits_ = 0;
  std::uint32_t size_;
};

inline sub_group_mask group_ballot(sycl::sub_group, bool predicate = true) noexcept { return __falx_ballot(predicate); }

} // namespace sycl::ext::oneapi

#include <sycl/detail/restore_macros.inc>
