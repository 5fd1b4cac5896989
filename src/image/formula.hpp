#pragma once

// Evaluates the formulas of patch sites. The compiler records one where a kernel computes an integer, such as a
// divisor, from its arguments and sizes alone, so that a back end can find that integer for a launch.

#include "image/patch_site.hpp"

#include <functional>
#include <optional>

namespace falx::image {

/// Whether each step is known and has its operands, and exactly one value is left at the end.
bool is_well_formed(const formula& steps);

/// The values of a launch that the formula reads, with any repetitions.
std::vector<launch_value> inputs_of(const formula& steps);

/// Gives a value of a launch, or nothing if that is not known.
using value_reader = std::function<std::optional<std::uint64_t>(const launch_value&)>;

/// The formula must be well formed. Returns nothing if an input is not known, or a division in it is undefined.
std::optional<std::uint64_t> evaluate(const formula& steps, const value_reader& read);

/// The low bits of a value, as an unsigned or a signed number. `bits` is from 1 to 64.
constexpr std::uint64_t zero_extended(std::uint64_t value, unsigned bits) {
  return value << (64 - bits) >> (64 - bits);
}
constexpr std::int64_t sign_extended(std::uint64_t value, unsigned bits) {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

} // namespace falx::image
