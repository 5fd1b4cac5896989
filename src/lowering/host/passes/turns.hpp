#pragma once

// How the work-items of a sub-group take turns in scalar code that keeps them in step.
//
// A work-item yields by storing a priority and returning at a sub-group barrier. Each round of the group's loop resumes
// the work-items with the highest priority. Earlier code has a higher one, so work-items that diverge reconverge where
// the lanes of a vector would. A true barrier has the lowest, and so waits for all the others.

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// The state of one sub-group, which follows its `exchange_area`. It starts as zeros.
struct turn_area {
  static constexpr unsigned lanes = 32;

  std::uint32_t priority[lanes];
  std::uint32_t resumed; ///< The lanes that this round resumes.
  std::uint32_t polls;   ///< The iterations of loops that may wait, since the last true barrier.
  // The rest is for the collectives of subsets.
  std::uint32_t waits_for[lanes]; ///< The members that a lane waits for, or 0.
  std::uint32_t source[lanes];
  std::uint32_t offered[lanes + 1]; ///< The last is the ballot of the others.
  std::uint32_t result[lanes];
};

/// The priority of a work-item that seems to wait for another. It runs only when the others cannot.
inline constexpr std::uint32_t spinning_priority = 2;

/// The priority of a place in the code, which must lie before `end`. A tangle's is odd, and does not count while any
/// work-item spins, because that one may yet join it.
inline std::uint32_t priority_at(unsigned position, unsigned end, bool is_tangle) {
  return spinning_priority + 2 * (end - position) + (is_tangle ? 1 : 0);
}

/// Emits the address of the turn area, given that of the exchange area.
Value* turn_area_of(builder& b, Value* exchange);

/// Emits a return to the group's loop, which resumes the work-item when no other has a higher priority.
void emit_yield(builder& b, Value* priority);

/// Emits the priority of a loop that may wait for another work-item. It is `usual` at first, so that a short loop stays
/// in step, and then `spinning_priority`.
Value* emit_polling_priority(builder& b, std::uint32_t usual);

/// Replaces a subset's collective or a tangle by a yield. The last member to arrive computes every member's result.
void lower_subset_collective(llvm::CallInst& call, std::uint32_t priority);

/// Emits the start of a round, which sets `resumed`. Returns whether the round passes a true barrier.
Value* emit_choice_of_lanes(builder& b, Value* area);

} // namespace falx::lowering::host
