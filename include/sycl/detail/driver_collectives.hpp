#pragma once

// Group reductions and scans of arithmetic types, using the driver's own functions where it has them.

#include <sycl/detail/builtins.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/known_identity.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail {

enum class group_result : unsigned { total, inclusive, exclusive };

template <typename T, typename Op>
inline constexpr bool driver_may_combine_v =
    std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) && sycl::has_known_identity_v<Op, T> &&
    (operation_v<Op> == operation::plus || operation_v<Op> == operation::minimum ||
     operation_v<Op> == operation::maximum);

/// If the driver can do the operation, replaces `value` with the result and returns true. Otherwise returns false. All
/// work-items of the group take the same path.
template <group_result Result, typename Group, typename Op, typename T>
bool combined_by_driver([[maybe_unused]] T& value) noexcept {
  if constexpr (driver_may_combine_v<T, Op> && !is_subset_v<Group>) {
    if (!__falx_driver_combines()) return false;
    if constexpr (!is_sub_group_v<Group>) __falx_barrier(); // OpenCL's collectives do not order memory.
    using word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    constexpr unsigned number = std::is_floating_point_v<T> ? 0 : std::is_unsigned_v<T> ? 1 : 2;
    constexpr unsigned how = operation_v<Op> == operation::plus      ? (number == 0 ? 1 : 0)
                             : operation_v<Op> == operation::minimum ? 2 + number
                                                                     : 5 + number;
    const auto bits = static_cast<word>(__falx_combine(__builtin_bit_cast(word, value), sizeof(T), how,
                                                       static_cast<unsigned>(Result), is_sub_group_v<Group>));
    value = __builtin_bit_cast(T, bits);
    return true;
  } else {
    return false;
  }
}

} // namespace falx::detail
