#pragma once

// Runs a launch as a plain loop on the host. Work-items that wait for each other run as fibers.

#include "subject.hpp"

namespace falx::fuzz {

struct work_item {
  const shape* space;
  std::size_t global_id[3]; ///< Without the offset.
  std::size_t local_linear_id;
  std::size_t sub_group_width;
};

/// Consecutive work-items of the running group, by their linear ids.
struct team {
  std::size_t first;
  std::size_t size;
};

void run_host_loop(const subject& kernel, const shape& space, const arguments& given, std::size_t sub_group_width);

// The kernel that the loop is running calls these.

const work_item& running_item();
/// Whether the reference keeps a barrier that the device's kernel has lost. It does unless FALX_FUZZ_SCHEDULE is set to
/// a number above 0, which also makes work-items take their turns in another order.
bool reference_keeps_barrier();
/// The running group's local memory, which has 64 KiB.
void* group_memory();
/// Waits until the whole team has called it, and returns the last value that each member passed.
const void* const* meet(team members, const void* value = nullptr);

} // namespace falx::fuzz
