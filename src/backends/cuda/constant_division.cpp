#include "backends/cuda/constant_division.hpp"

#include "image/formula.hpp"

#include <fmt/format.h>

#include <bit>

namespace falx::backends::cuda {
namespace {

using image::zero_extended;
using wide = __uint128_t;

// These return instructions that leave in %q the quotient of %n, and may use %t.

std::string unsigned_quotient(std::uint64_t divisor, unsigned bits) {
  const unsigned shift = std::bit_width(divisor) - 1;
  if (std::has_single_bit(divisor)) return fmt::format("shr.u{} %q, %n, {};", bits, shift);
  const wide scale = wide{1} << (bits + shift);
  const wide reciprocal = scale / divisor + 1;
  if (reciprocal * divisor - scale <= wide{1} << shift)
    return fmt::format("mul.hi.u{0} %q, %n, {1:#x}; shr.u{0} %q, %q, {2};", bits,
                       static_cast<std::uint64_t>(reciprocal), shift);
  // The reciprocal needs one more bit than a register has. Its top bit stands for adding %n, which is done without
  // overflow.
  const wide low_bits = (((wide{2} << shift) - divisor) << bits) / divisor + 1;
  return fmt::format("mul.hi.u{0} %t, %n, {1:#x}; sub.u{0} %q, %n, %t; shr.u{0} %q, %q, 1; add.u{0} %q, %q, %t; "
                     "shr.u{0} %q, %q, {2};",
                     bits, static_cast<std::uint64_t>(low_bits), shift);
}

/// The divisor is positive.
std::string signed_quotient(std::uint64_t divisor, unsigned bits) {
  const unsigned shift = std::bit_width(divisor) - 1;
  if (divisor == 1) return fmt::format("mov.b{} %q, %n;", bits);
  // A shift rounds down, so a negative dividend first gets one less than the divisor added.
  if (std::has_single_bit(divisor))
    return fmt::format("shr.s{0} %t, %n, {1}; shr.u{0} %t, %t, {2}; add.s{0} %q, %n, %t; shr.s{0} %q, %q, {3};", bits,
                       bits - 1, bits - shift, shift);
  // The reciprocal's top bit is set, so as a signed factor it is too small by 2^bits. Adding %n makes up for that.
  const auto reciprocal = static_cast<std::uint64_t>((wide{1} << (bits + shift)) / divisor + 1);
  return fmt::format("mad.hi.s{0} %q, %n, {1:#x}, %n; shr.s{0} %q, %q, {2}; shr.u{0} %t, %n, {3}; add.s{0} %q, %q, %t;",
                     bits, reciprocal, shift, bits - 1);
}

} // namespace

std::string divide_by_constant(const image::patch_site& site, std::uint64_t divisor) {
  const image::formula_operands& operands = site.computed;
  const unsigned bits = operands.bits;
  const bool negative = operands.is_signed && image::sign_extended(divisor, bits) < 0;
  const std::uint64_t magnitude = zero_extended(negative ? -divisor : divisor, bits);
  if (magnitude == 0) return site.placeholder;

  // The divisor's sign does not change a remainder.
  const std::string result =
      operands.gives_remainder
          ? fmt::format("mad.lo.s{} {}, %q, {:#x}, %n;", bits, site.destination, zero_extended(-magnitude, bits))
          : fmt::format("{}.s{} {}, %q;", negative ? "neg" : "mov", bits, site.destination);
  return fmt::format("{{ .reg .b{0} %n, %q, %t; mov.b{0} %n, {1}; {2} {3} }}", bits, operands.dividend,
                     operands.is_signed ? signed_quotient(magnitude, bits) : unsigned_quotient(magnitude, bits),
                     result);
}

} // namespace falx::backends::cuda
