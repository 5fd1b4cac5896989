// Runs a work-group's work-items, each until it finishes or has to wait. One that finishes passes its fiber on to the
// next, so a kernel without collectives needs only one.

#include "checker/kernels/work_group.hpp"

#include "checker/kernels/collectives.hpp"
#include "checker/memory/atomics.hpp"
#include "checker/memory/shadow.hpp"

namespace falx::checking {
namespace {

/// For spilled registers, `printf` and the checker's reports.
constexpr std::size_t spare_stack_bytes = 256 << 10;
constexpr std::int32_t full_patience = 1 << 16;

resume_point scheduler;

void restart(work_item& item, std::uint32_t number) {
  actor& self = item.self;
  self.item = number;
  self.epoch = self.group.epoch = self.sub_group.epoch = 0;
  if (!self.known.empty()) self.known = {};
  self.fences.reset();
  item.patience = full_patience;
}

/// Counts up in the three axes, of which the first varies fastest.
void advance(std::uint64_t (&ids)[3], const std::uint64_t (&sizes)[3]) {
  for (unsigned axis = 0; ++ids[axis] == sizes[axis] && axis != 2; ++axis) ids[axis] = 0;
}

void take_next_group(launch_state& launch) {
  ++launch.next_group;
  advance(launch.next_ids.group_id, launch.next_ids.group_count);
}

/// In a range kernel each work-item is a group. This is `start_group` for one of those, with no more than it needs.
bool start_next_lone_item(work_item& item, launch_state& launch) {
  if (launch.shape.launched != kernel_shape::style::range || launch.next_group == launch.group_count) return false;
  restart(item, item.self.group.first = item.self.sub_group.first = static_cast<std::uint32_t>(launch.next_group));
  std::ranges::copy(launch.next_ids.group_id, item.ids.global_id);
  take_next_group(launch);
  return true;
}

work_item* next_ready(work_group& group) {
  if (group.ready.empty() && group.unfinished != group.paused.size()) release_stranded(group);
  if (group.ready.empty()) return nullptr;
  work_item* const next = group.ready.back();
  group.ready.pop_back();
  // A large group's fibers do not fit in the first-level cache.
  if (const fiber* later = group.ready.empty() ? nullptr : group.ready.back()->stack) __builtin_prefetch(later);
  return next;
}

[[noreturn]] void run_items();

/// Leaves the calling stack for a work-item's, or for the scheduler's if `next` is null.
void hand_over(resume_point& from, work_item* next) {
  current_item = next;
  if (next == nullptr) return switch_to(from, scheduler);
  if (next->stack == nullptr)
    next->stack = &take_fiber(2 * next->group->launch->code.private_bytes + spare_stack_bytes);
  fiber& target = *next->stack;
  target.has_started ? switch_to(from, target.suspended) : start(from, target, run_items);
}

void run_items() {
  for (;;) {
    work_item& item = *current_item;
    work_group& group = *item.group;
    launch_state& launch = *group.launch;
    do
      launch.code.body(reinterpret_cast<const void*>(launch.arguments.start), &item.ids,
                       reinterpret_cast<void*>(group.local_memory->start));
    while (start_next_lone_item(item, launch));
    item.progress = work_item::state::finished;
    --group.unfinished;

    fiber& own = *std::exchange(item.stack, nullptr);
    if (work_item* const next = next_ready(group); next != nullptr && next->stack == nullptr) {
      (current_item = next)->stack = &own;
    } else {
      give_back(own);
      hand_over(own.suspended, next);
    }
  }
}

void prepare_local_memory(work_group& group, std::size_t bytes) {
  if (group.local_memory == nullptr || group.local_memory->capacity < bytes)
    group.local_memory =
        &allocate(allocation::kind::local, std::max<std::size_t>(bytes, 256 << 10), image::host_memory_alignment);
  allocation& memory = *group.local_memory;
  memory.bytes = bytes;
  if (bytes == 0) return;
  forget(memory.start, __builtin_align_up(bytes, page_bytes));
  poison(memory);
}

} // namespace

void start_group(work_group& group, launch_state& launch) {
  const kernel_shape& shape = launch.shape;
  image::checked_item ids = launch.next_ids;
  const auto count = static_cast<std::uint32_t>(ids.local_size[0] * ids.local_size[1] * ids.local_size[2]);
  const auto first = static_cast<std::uint32_t>(launch.next_group * shape.group_size);
  take_next_group(launch);
  group.launch = &launch;
  group.items.resize(count);
  group.ready.resize(count);
  group.unfinished = count;
  group.waiting_lanes.assign(ids.sub_group_count, 0);
  if (!group.releases.empty()) group.releases = {};
  prepare_local_memory(group, launch.local_bytes);

  for (std::uint32_t i = 0; i != count; ++i) {
    work_item& item = group.items[i];
    for (unsigned axis = 0; axis < 3; ++axis)
      ids.global_id[axis] = ids.group_id[axis] * ids.local_size[axis] + ids.local_id[axis];
    ids.sub_group_lane = i & (shape.sub_group_size - 1);
    ids.sub_group_id = i >> std::countr_zero(shape.sub_group_size);
    ids.sub_group_size = std::min(shape.sub_group_size, count - (i - ids.sub_group_lane));
    item.ids = ids;
    advance(ids.local_id, ids.local_size);

    item.self.agent = launch.agent;
    item.self.command = &launch.knowledge;
    item.self.group_releases = shape.group_size > 1 ? &group.releases : nullptr;
    item.self.group = {first, shape.group_size};
    item.self.sub_group = {first + i - ids.sub_group_lane, ids.sub_group_size};
    restart(item, first + i);
    item.group = &group;
    item.progress = work_item::state::ready;
    group.ready[count - 1 - i] = &item;
  }
}

void run_group(work_group& group) {
  for (; !group.paused.empty(); group.paused.pop_back()) {
    group.paused.back()->progress = work_item::state::ready;
    group.ready.push_back(group.paused.back());
  }
  if (work_item* const first = next_ready(group)) hand_over(scheduler, first);
}

void suspend(work_item& waiting) {
  if (work_item* const next = next_ready(*waiting.group); next != &waiting) hand_over(waiting.stack->suspended, next);
}

void pause(work_item& polling) {
  polling.patience = full_patience;
  polling.progress = work_item::state::paused;
  polling.group->paused.push_back(&polling);
  suspend(polling);
}

} // namespace falx::checking
