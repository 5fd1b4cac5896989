#include "image/formula.hpp"

#include <algorithm>

namespace falx::image {
namespace {

using operation = formula_step::operation;

bool takes_operands(operation does) { return does != operation::value && does != operation::number; }

std::optional<std::uint64_t> apply(operation does, std::uint64_t a, std::uint64_t b) {
  const auto signed_a = static_cast<std::int64_t>(a);
  const auto signed_b = static_cast<std::int64_t>(b);
  const auto width = static_cast<unsigned>(std::clamp<std::uint64_t>(b, 1, 64));
  switch (does) {
  case operation::zero_extend: return zero_extended(a, width);
  case operation::sign_extend: return sign_extended(a, width);
  case operation::add: return a + b;
  case operation::subtract: return a - b;
  case operation::multiply: return a * b;
  case operation::divide_unsigned: return b != 0 ? std::optional(a / b) : std::nullopt;
  case operation::divide_signed:
    if (b == 0 || (signed_a == INT64_MIN && signed_b == -1)) return {};
    return signed_a / signed_b;
  case operation::shift_left: return b < 64 ? a << b : 0;
  case operation::shift_right_unsigned: return b < 64 ? a >> b : 0;
  case operation::shift_right_signed: return signed_a >> std::min<std::uint64_t>(b, 63);
  case operation::bitwise_and: return a & b;
  case operation::bitwise_or: return a | b;
  case operation::bitwise_xor: return a ^ b;
  case operation::minimum_unsigned: return std::min(a, b);
  case operation::minimum_signed: return std::min(signed_a, signed_b);
  case operation::maximum_unsigned: return std::max(a, b);
  case operation::maximum_signed: return std::max(signed_a, signed_b);
  case operation::value:
  case operation::number: break;
  }
  return {};
}

} // namespace

bool is_well_formed(const formula& steps) {
  std::size_t depth = 0;
  for (const formula_step& step : steps) {
    if (step.does > operation::maximum_signed || (takes_operands(step.does) && depth < 2)) return false;
    depth = takes_operands(step.does) ? depth - 1 : depth + 1;
  }
  return depth == 1;
}

std::vector<launch_value> inputs_of(const formula& steps) {
  std::vector<launch_value> inputs;
  for (const formula_step& step : steps)
    if (step.does == operation::value) inputs.push_back(step.value);
  return inputs;
}

std::optional<std::uint64_t> evaluate(const formula& steps, const value_reader& read) {
  std::vector<std::uint64_t> stack;
  for (const formula_step& step : steps) {
    std::optional<std::uint64_t> result = step.does == operation::value ? read(step.value) : step.number;
    if (takes_operands(step.does)) {
      result = apply(step.does, stack[stack.size() - 2], stack.back());
      stack.resize(stack.size() - 2);
    }
    if (!result) return {};
    stack.push_back(*result);
  }
  return stack.back();
}

} // namespace falx::image
