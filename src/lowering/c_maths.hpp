#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace falx::lowering {

/// The C maths functions that kernels may call, by their `double` names; each has a `float` twin ending in "f". Every
/// target gives them, and the LLVM intrinsics of the same meaning, the accuracy that OpenCL requires.
inline constexpr auto c_maths_functions = std::to_array<std::string_view>(
    {"acos",   "acosh", "asin",  "asinh", "atan", "atan2", "atanh",     "cbrt",      "ceil",   "copysign",
     "cos",    "cosh",  "erf",   "erfc",  "exp",  "exp10", "exp2",      "expm1",     "fabs",   "fdim",
     "floor",  "fma",   "fmax",  "fmin",  "fmod", "frexp", "hypot",     "ilogb",     "ldexp",  "lgamma",
     "log",    "log10", "log1p", "log2",  "logb", "modf",  "nearbyint", "nextafter", "pow",    "remainder",
     "remquo", "rint",  "round", "sin",   "sinh", "sqrt",  "tan",       "tanh",      "tgamma", "trunc"});

/// The entry above for a function's name, in either precision.
constexpr std::optional<std::string_view> c_maths_function(std::string_view name) {
  for (const std::string_view known : c_maths_functions)
    if (name.starts_with(known) && (name.size() == known.size() || name.substr(known.size()) == "f")) return known;
  return std::nullopt;
}

} // namespace falx::lowering
