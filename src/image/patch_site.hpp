#pragma once

// The places in a module that a back end may rewrite before it gives the module to the driver. The compiler records
// them in the image table, and patcher.hpp applies them. A module is valid code with none of them rewritten.

#include <cstdint>
#include <string>
#include <vector>

namespace falx::image {

/// The number of a kind is stored in tables, so new kinds go at the end.
enum class patch_kind : std::uint8_t {
  /// The register `destination` has just been loaded with `value`. The back end may overwrite it here with the number
  /// that a launch has there, so that the driver compiles for that constant.
  launch_constant,
  /// The start of the kernel's body. The back end may put directives that describe the launch's size before it.
  launch_bounds,
  /// Every thread passes exactly one such site before it ends, and before it does anything that another kernel could
  /// see or affect. The back end may make them all wait for the previous kernel, and then start this one early.
  grid_dependency_wait,
  /// The start of a kernel that has a loop before its wait. The back end may let the next kernel start from here.
  grid_dependency_trigger,
  /// Where the module states its code's `isa_version` and `level`. A back end that needs newer ones raises them.
  isa_version,
  level,
  /// The register `destination` has just been loaded with the result of `formula`. This is like a launch constant, but
  /// the value may well change, so the back end writes it in only once it has seen that it does not.
  stable_argument,
  /// An instruction that divides `dividend` by the result of `formula`, and leaves its result in `destination`. A back
  /// end that knows the divisor may replace it by a multiplication.
  division,
  /// A directive that keeps a loop rolled, and that is not the user's. A back end that writes stable arguments in may
  /// remove it, since the loop's length may then be known.
  rolled_loop,
  /// The start of a kernel whose blocks may run one after another in one block, each read of the block's index along x,
  /// and the kernel's only exit. Of these three kinds, the back end rewrites all sites or none. It makes the body a
  /// loop
  /// over the indices below `ptx_geometry::wide_blocks`.
  block_start,
  block_index,
  block_end,
};

/// What a launch supplies, and a launch constant can be read from.
enum class value_source : std::uint8_t {
  arguments,    ///< The kernel's `argument_bytes`, then the values of its specialization constants.
  ptx_geometry, ///< The structure of that name.
  group_size,   ///< Three 32-bit sizes, by axis.
};

/// An unsigned integer of 1, 2, 4 or 8 bytes within one source. A launch constant has 4 or 8.
struct launch_value {
  value_source source = value_source::arguments;
  std::uint32_t offset = 0;
  std::uint8_t bytes = 0;

  bool operator==(const launch_value&) const = default;
};

/// One step of a formula. It takes its operands from a stack of 64-bit integers, and puts its result there.
struct formula_step {
  /// The number of an operation is stored in tables, so new ones go at the end. All but the first two take two
  /// operands.
  enum class operation : std::uint8_t {
    value,
    number,
    zero_extend, ///< The second operand says how many of the first one's low bits count.
    sign_extend,
    add,
    subtract,
    multiply,
    divide_unsigned,
    divide_signed,
    shift_left, ///< As in PTX, a shift by 64 or more moves all bits out.
    shift_right_unsigned,
    shift_right_signed,
    bitwise_and,
    bitwise_or,
    bitwise_xor,
    minimum_unsigned,
    minimum_signed,
    maximum_unsigned,
    maximum_signed,
  };

  operation does = operation::number;
  std::uint64_t number = 0; ///< Only for the operation of that name.
  launch_value value;       ///< Likewise.
};

/// An integer that is computed from what a launch supplies, in postfix order. See formula.hpp.
using formula = std::vector<formula_step>;

/// What the sites that have a formula need besides their destination.
struct formula_operands {
  image::formula formula;
  std::uint8_t bits = 0; ///< The width of the destination.
  // Only a division has the rest.
  std::string dividend;
  bool is_signed = false;
  bool gives_remainder = false;
};

struct patch_site {
  patch_kind kind = patch_kind::launch_constant;
  /// The site is the span of the module that starts at `offset` and holds `placeholder`, which is never empty.
  std::uint32_t offset = 0;
  std::string placeholder;
  launch_value value;        ///< Only for a `launch_constant`.
  std::string destination;   ///< For that, and for the kinds that have a formula.
  formula_operands computed; ///< Only for those kinds.

  bool has_formula() const { return kind == patch_kind::stable_argument || kind == patch_kind::division; }
};

} // namespace falx::image
