#pragma once

// Recognises the built-ins of <sycl/detail/builtins.hpp> that remain in a neutral module. Each target must replace
// them.

#include <llvm/IR/Instructions.h>

#include <cstdint>
#include <optional>

/// X(name without "__falx_", class)
// clang-format off
#define FALX_BUILTINS(X)                                                                                               \
  X(is_cpu, pure) X(rsqrt_f32, pure) X(rsqrt_f64, pure) X(driver_combines, pure)                                       \
  X(has_tensor_cores, pure) X(rounded_bfloat16, pure) X(has_wide_subsets, pure)                                        \
  X(matrix_declare, barrier) X(matrix_load, barrier) X(matrix_mad, barrier)                                            \
  X(global_id, query) X(global_size, query) X(is_local, query) X(is_private, query)                                    \
  X(local_id, group_query) X(local_size, group_query) X(group_id, group_query) X(group_count, group_query)             \
  X(sub_group_id, group_query) X(sub_group_count, group_query) X(sub_group_lane, group_query)                          \
  X(sub_group_size, group_query) X(sub_group_width, group_query)                                                       \
  X(shuffle_32, exchange) X(shuffle_64, exchange) X(ballot, exchange) X(combine, exchange)                             \
  X(subset_shuffle, exchange) X(subset_ballot, exchange) X(tangle, exchange)                                           \
  X(barrier, barrier) X(sub_group_barrier, barrier) X(subset_barrier, barrier)
// clang-format on

namespace falx::lowering {

enum class builtin : std::uint8_t {
#define FALX_ENUMERATOR(name, kind) name,
  FALX_BUILTINS(FALX_ENUMERATOR)
#undef FALX_ENUMERATOR
};

/// All but `pure` depend on the work-item. An exchange passes values between work-items, as a shuffle or a ballot does.
/// The classes from `group_query` on appear only in nd_range kernels.
enum class builtin_class : std::uint8_t { pure, query, group_query, exchange, barrier };

/// `__falx_pause` becomes a single-thread fence with this metadata, which holds the number of nanoseconds.
inline constexpr const char* pause_mark = "falx.pause";

/// An attribute of local memory that comes from `__falx_collective_memory`. Barriers order all accesses to it.
inline constexpr const char* collective_memory_mark = "falx.collective-memory";

builtin_class class_of(builtin which);
std::optional<builtin> builtin_of(const llvm::Function& function);
/// The built-in that this value calls, if it is such a call.
std::optional<builtin> builtin_called(const llvm::Value& value);
/// Whether this calls a barrier or an exchange, which work-items must reach together.
bool is_collective(const llvm::Value& value);
/// Whether this is a collective that only some of a sub-group's work-items need reach.
inline bool is_subset_collective(const llvm::Value& value) {
  const auto which = builtin_called(value);
  return which == builtin::subset_shuffle || which == builtin::subset_ballot || which == builtin::subset_barrier ||
         which == builtin::tangle;
}
/// Whether this calls a built-in of joint_matrix. Those are classed as barriers, because they pass values between
/// work-items through pointers.
inline bool is_matrix_operation(const llvm::Value& value) {
  const auto which = builtin_called(value);
  return which == builtin::matrix_declare || which == builtin::matrix_load || which == builtin::matrix_mad;
}
/// The axis that a call of `global_id` or its like asks about.
unsigned axis_of(const llvm::CallInst& call);

} // namespace falx::lowering
