#pragma once

// The rules for which integer and pointer arithmetic keeps a linear shape. first_lane.cpp emits the tests that they
// need.
//
// A rule may rely on an instruction's flags, such as nsw, only for the active lanes, because the first lane may be
// inactive and hold a value that the program never computes. Values have 8 to 64 bits, and strides are small enough
// that no product of them overflows. A rule that holds only for some values is a guess, which is tested at run time
// before any access relies on it.

#include "lowering/host/vector/shapes.hpp"

namespace falx::lowering::host {

/// What must hold at run time, besides the operands' own guesses. All but the last three concern operand `stepped`.
enum class stride_test : std::uint8_t {
  none,
  no_wrap,       ///< It does not wrap between the first lane and the last.
  same_result,   ///< It does not wrap, and the result, which is monotonic, is the same in those two lanes.
  unchanged,     ///< It does not wrap, and the minimum or maximum leaves it unchanged in those two lanes.
  not_negative,  ///< It rises from 0 or more and does not wrap, so that it is its own absolute value.
  same_quotient, ///< All lanes have one quotient.
  bits_kept,     ///< The bits that differ among the lanes are all set in the other operand...
  bits_clear,    ///< ...or all clear.
  unit_factor,   ///< The other operand, which it is multiplied by, is 1.
  extension,     ///< No unproved term of `extension_terms` wraps.
  selection,     ///< The active lanes all choose one arm, which has the result's stride.
  loaded,        ///< No test is needed: this is a load from a uniform address.
};

struct stride_rule {
  shape result = shape::varying();
  stride_test test = stride_test::none;
  unsigned stepped = 0;
  bool is_signed = false;
};

/// The instruction must have no side effects, and at least one operand that is not uniform.
stride_rule stride_rule_of(const Instruction& instruction, const shapes& known);

struct extension_term {
  Value* value;
  std::int64_t factor;
  bool proved; ///< It cannot wrap between the first lane and an active one.
};

/// Splits an extension's operand into a sum that cannot overflow in an active lane, so that each term can be extended
/// separately.
llvm::SmallVector<extension_term> extension_terms(Value* operand, bool is_signed, const shapes& known);

} // namespace falx::lowering::host
