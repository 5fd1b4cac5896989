#pragma once

// Maps numbers to radix digits, so that sorting by the digits sorts the numbers.

#include <sycl/bit_cast.hpp>
#include <sycl/detail/lanes.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>

namespace falx::detail {

inline constexpr std::uint32_t radix_bits = 8;
inline constexpr std::uint32_t radix = 1U << radix_bits;

template <typename Compare, typename Key>
inline constexpr bool is_ascending_v = std::is_same_v<Compare, std::less<>> || std::is_same_v<Compare, std::less<Key>>;
template <typename Compare, typename Key>
inline constexpr bool is_descending_v =
    std::is_same_v<Compare, std::greater<>> || std::is_same_v<Compare, std::greater<Key>>;

template <typename Key, typename Compare>
inline constexpr bool is_radix_order_v =
    (std::is_integral_v<Key> || std::numeric_limits<Key>::is_iec559) && sizeof(Key) <= 8 &&
    (is_ascending_v<Compare, Key> || is_descending_v<Compare, Key>);

template <typename Key, bool Descending> struct radix_order {
  using bits_type = unsigned_of_size_t<sizeof(Key)>;
  static constexpr std::uint32_t passes = sizeof(Key);
  static constexpr auto sign = static_cast<bits_type>(bits_type{1} << (8 * sizeof(Key) - 1));

  /// Returns a key that sorts last in every pass.
  static Key last() noexcept {
    if constexpr (std::is_integral_v<Key>) {
      return Descending ? std::numeric_limits<Key>::min() : std::numeric_limits<Key>::max();
    } else {
      return sycl::bit_cast<Key>(static_cast<bits_type>(Descending ? ~bits_type{0} : ~sign));
    }
  }

  /// Returns an unsigned number that sorts as the key does.
  static bits_type ordered_bits(Key key) noexcept {
    auto bits = sycl::bit_cast<bits_type>(key);
    if constexpr (!std::is_integral_v<Key>) {
      // Negating the magnitude, instead of inverting its bits, maps -0 and +0 to the same pattern, which a stable sort
      // needs.
      bits = static_cast<bits_type>(bits >= sign ? 0 - bits : bits | sign);
    } else if constexpr (std::is_signed_v<Key>) {
      bits ^= sign;
    }
    // Floating-point patterns now start at 1, so negation reverses their order and maps the last key to all ones.
    if constexpr (Descending) bits = static_cast<bits_type>(std::is_integral_v<Key> ? ~bits : 0 - bits);
    return bits;
  }

  /// Pass 0 reads the least significant digit.
  static std::uint32_t digit(Key key, std::uint32_t pass) noexcept {
    return static_cast<std::uint32_t>(ordered_bits(key) >> (pass * radix_bits)) % radix;
  }
};

/// The value type of a sort that has only keys.
struct no_value {};

/// One of the two places that a radix sort moves its data between.
template <typename Key, typename Value> struct radix_arrays {
  static constexpr bool has_values = !std::is_same_v<Value, no_value>;

  Key* keys;
  Value* values;
};

} // namespace falx::detail
