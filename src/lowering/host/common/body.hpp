#pragma once

// A body is a kernel's code as a function that takes its ids and sizes as parameters. One call runs one gang. At first
// a gang is a single work-item. After vectorisation it is several work-items that are consecutive along axis 0, and the
// ids are those of its first lane. A row is the work-items of a group that differ only on axis 0.

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// The positions of a body's parameters. Each id and size takes three positions, one for each axis.
namespace parameter {
enum : std::uint8_t {
  arguments,
  local_memory,
  frame,    ///< Holds the gang's values that are live across barriers.
  shared,   ///< Holds such values once for the group, if they are the same in all gangs.
  exchange, ///< The sub-group's `exchange_area`.
  local_bytes,
  frame_bytes,
  global_id,
  global_size = global_id + 3,
  local_id = global_size + 3,
  local_size = local_id + 3,
  group_id = local_size + 3,
  group_count = group_id + 3,
  sub_group_id = group_count + 3,
  sub_group_count,
  sub_group_lane,
  sub_group_size, ///< In a vectorised body, the number of lanes that hold a work-item.
  resume,         ///< The resume point at which this call starts.
  count,
};
} // namespace parameter

/// A body returns at each barrier, with the number of the resume point at which it must be called again. Points after
/// work-group barriers are even, and those after sub-group barriers are odd.
inline constexpr std::uint32_t kernel_start = 0;
inline constexpr std::uint32_t kernel_finished = ~1U;

/// The attribute of a body and of its copies.
inline constexpr const char* body_mark = "falx.body";
/// Metadata on an alloca that holds a private array for a whole gang, with the lanes' elements side by side.
inline constexpr const char* interleaved_mark = "falx.interleaved";

inline bool is_interleaved(const llvm::AllocaInst& memory) { return memory.hasMetadata(interleaved_mark); }

struct kernel_body {
  Function* function = nullptr;
  unsigned sub_group_size = 0;
  std::uint64_t static_local_bytes = 0;
  bool sees_sub_groups = false;      ///< The kernel can observe how its group is divided into sub-groups.
  bool has_barriers = false;         ///< Only work-group barriers count.
  bool has_own_local_memory = false; ///< It has local memory besides that of the group functions.

  bool uses(unsigned which) const { return !function->getArg(which)->use_empty(); }
  bool uses_any_axis(unsigned which) const { return uses(which) || uses(which + 1) || uses(which + 2); }
};

/// Tells the optimiser that a parameter lies between `least` and `most`, inclusive.
void set_parameter_range(Function& body, unsigned index, std::uint64_t least, std::uint64_t most);

/// Whether the pointer is known to point into a body's local memory.
bool is_local(const Value* address);

/// Copies the attributes that come from the user's flags, such as sanitizers and unwind tables. Attributes that
/// describe the function's code are not copied.
void inherit_attributes(Function& to, const Function& from);

} // namespace falx::lowering::host
