#include "lowering/ptx/matrix_calls.hpp"

#include "lowering/builtins.hpp"
#include "lowering/editing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/Constants.h>

namespace falx::lowering::ptx {
namespace {

using matrices::use;

/// `mma` takes 8-bit integers from 7.5. The specification's 7.2 exists only beside Arm processors.
constexpr unsigned first_integer_level = 75;

constexpr const char* type_names[] = {"bfloat16", "half",    "tf32",    "float",    "double",   "int8_t",  "int16_t",
                                      "int32_t",  "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"};
constexpr const char* use_names[] = {"a", "b", "accumulator"};

const char* name_of(matrix_type type) { return type_names[static_cast<unsigned>(type)]; }

std::string shapes_for(matrix_type operand) {
  std::vector<std::string> shapes;
  for (const auto [m, n, k] : matrices::tensor_shapes(operand)) shapes.push_back(fmt::format("{}x{}x{}", m, n, k));
  return fmt::format("tensor cores multiply {} in M x N x K of {}", name_of(operand), fmt::join(shapes, " or "));
}

matrix_needs needs_level(const matrices::product_types& types, matrix_type named) {
  const unsigned level = types.c == matrix_type::sint32 ? first_integer_level : types.tensor_level;
  return {level,
          fmt::format("it has a joint_matrix of {}, which needs compute capability {}.{}; use half on older GPUs",
                      name_of(named), level / 10, level % 10)};
}

bool has_shape(const matrix& given, matrices::product_shape shape) {
  return given.rows == (given.role == use::b ? shape.k : shape.m) &&
         given.columns == (given.role == use::a ? shape.k : shape.n);
}

matrix_needs needs_of(matrix given) {
  const bool is_sum = given.role == use::accumulator;
  if (is_sum && given.type == matrix_type::tf32) given.type = matrix_type::fp32;
  std::string remedy;
  // The table starts with the oldest GPUs' types.
  for (const matrices::product_types& types : matrices::all_product_types) {
    if (types.tensor_level == 0 || given.type != (is_sum ? types.c : types.a)) continue;
    for (const matrices::product_shape shape : matrices::tensor_shapes(types.a))
      if (has_shape(given, shape)) return needs_level(types, given.type);
    if (remedy.empty()) remedy = shapes_for(types.a);
  }
  if (remedy.empty())
    remedy = is_sum ? "tensor cores sum in float, half, double or int32_t"
                    : "tensor cores multiply half, bfloat16, tf32, double, int8_t or uint8_t";
  return {std::nullopt, fmt::format("it has a joint_matrix of {}x{} {} for use::{}, but {}", given.rows, given.columns,
                                    name_of(given.type), use_names[static_cast<unsigned>(given.role)], remedy)};
}

matrix_needs needs_of(const matrix_product& given) {
  const matrices::product_types* types = matrices::find_types(given.a, given.b, given.c, given.d);
  if (types == nullptr || types->tensor_level == 0)
    return {std::nullopt, fmt::format("it multiplies {} by {} into {}, but tensor cores need A and B of one type, and "
                                      "sum bfloat16 in float",
                                      name_of(given.a), name_of(given.b), name_of(given.d))};
  if (!matrices::tensor_shapes(given.a).contains(given.shape))
    return {std::nullopt, fmt::format("it has a product of {}x{}x{}, but {}", given.shape.m, given.shape.n,
                                      given.shape.k, shapes_for(given.a))};
  return needs_level(*types, given.a);
}

} // namespace

unsigned constant_argument(const llvm::CallInst& call, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

matrix matrix_of(const llvm::CallInst& call) {
  const auto given = [&, first = builtin_called(call) == builtin::matrix_load ? 3U : 0U](unsigned index) {
    return constant_argument(call, first + index);
  };
  return {static_cast<matrix_type>(given(0)), static_cast<use>(given(1)), given(2), given(3)};
}

matrix_product product_of(const llvm::CallInst& call) {
  const auto given = [&](unsigned index) { return constant_argument(call, index); };
  const auto type = [&](unsigned index) { return static_cast<matrix_type>(given(index)); };
  return {type(4), type(5), type(6), type(7), {given(8), given(9), given(10)}};
}

matrix_needs needs_of_matrices(llvm::Function& kernel, const image::kernel& described) {
  matrix_needs most;
  for (const llvm::CallInst* call : instructions_of<llvm::CallInst>(kernel)) {
    if (!is_matrix_operation(*call)) continue;
    if (described.required_sub_group_size != matrices::usual_width)
      return {std::nullopt, fmt::format("it has a joint_matrix in sub-groups of {}, but tensor cores need 32",
                                        described.required_sub_group_size)};
    matrix_needs needs =
        builtin_called(*call) == builtin::matrix_mad ? needs_of(product_of(*call)) : needs_of(matrix_of(*call));
    if (!needs.level) return needs;
    if (needs.level > most.level) most = std::move(needs);
  }
  return most;
}

} // namespace falx::lowering::ptx
