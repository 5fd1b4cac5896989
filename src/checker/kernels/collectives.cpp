// Barriers, shuffles and ballots. Each is complete when all its members wait at the same call. Every call chain has a
// site of its own, since a kernel is inlined whole.

#include "checker/kernels/collectives.hpp"

#include "checker/kernels/sites.hpp"
#include "checker/memory/atomics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace falx::checking {
namespace {

using image::checked_operation;
using item_list = std::vector<work_item*>;

/// The members of the collective that is being completed, and their actors. They are kept to save allocations.
[[clang::no_destroy]] item_list meeting_items;
[[clang::no_destroy]] std::vector<actor*> meeting_actors;

bool is_of_subset(const work_item& item) {
  const checked_operation what = item.met.site->operation;
  return what == checked_operation::subset_barrier || what == checked_operation::subset_shuffle ||
         what == checked_operation::subset_ballot;
}

bool is_at_barrier(const work_item& item) {
  return item.progress == work_item::state::waiting && item.met.site->operation == checked_operation::barrier;
}

/// The members of a subset may meet from different calls.
bool waits_with(const work_item& other, const work_item& item) {
  if (other.progress != work_item::state::waiting) return false;
  if (!is_of_subset(item)) return other.met.site == item.met.site;
  return other.met.site->operation == item.met.site->operation && other.met.members == item.met.members;
}

std::span<work_item> sub_group_of(work_item& item) {
  return {&item - item.ids.sub_group_lane, item.ids.sub_group_size};
}

/// Puts the members that wait with the work-item in `meeting_items`. Returns one that does not, or null.
work_item* gather(work_item& item) {
  const bool is_whole = is_at_barrier(item);
  work_item* absent = nullptr;
  meeting_items.clear();
  for (work_item& each : is_whole ? std::span(item.group->items) : sub_group_of(item)) {
    if (!is_whole && (item.met.members >> each.ids.sub_group_lane & 1) == 0) continue;
    if (waits_with(each, item))
      meeting_items.push_back(&each);
    else if (absent == nullptr)
      absent = &each;
  }
  return absent;
}

void order_members(team actor::* which) {
  meeting_actors.clear();
  for (work_item* each : meeting_items) meeting_actors.push_back(&each->self);
  note_barrier(meeting_actors, which);
}

void exchange_values(checked_operation what) {
  std::uint32_t present = 0;
  std::uint32_t votes = 0;
  for (const work_item* each : meeting_items) {
    present |= 1U << each->ids.sub_group_lane;
    votes |= (each->met.value != 0 ? 1U : 0U) << each->ids.sub_group_lane;
  }
  const bool shuffles = what == checked_operation::shuffle || what == checked_operation::subset_shuffle;
  for (work_item* each : meeting_items) {
    const std::uint32_t lane = each->met.lane;
    const work_item& source = lane < 32 && (present >> lane & 1) != 0 ? sub_group_of(*each)[lane] : *each;
    each->met.result = shuffles ? source.met.value : what == checked_operation::tangle ? present : votes;
  }
}

/// Completes the collective of `meeting_items`. They run next, in order, which keeps the execution depth-first.
void complete(work_group& group) {
  const checked_operation what = meeting_items.front()->met.site->operation;
  const bool is_whole_sub_group = meeting_items.size() == meeting_items.front()->ids.sub_group_size;
  if (what == checked_operation::barrier)
    order_members(&actor::group);
  else if (what == checked_operation::sub_group_barrier || what == checked_operation::subset_barrier)
    order_members(is_whole_sub_group ? &actor::sub_group : nullptr);
  else
    exchange_values(what);
  if (what == checked_operation::barrier) group.at_barrier = 0;
  for (auto each = meeting_items.rbegin(); each != meeting_items.rend(); ++each) {
    (*each)->progress = work_item::state::ready;
    group.waiting_lanes[(*each)->ids.sub_group_id] &= ~(1U << (*each)->ids.sub_group_lane);
    group.ready.push_back(*each);
  }
}

void report_divergence(const work_item& present, const work_item& absent) {
  const bool is_elsewhere = absent.progress == work_item::state::waiting;
  const fault_key key{fault::divergence, place_of(*present.met.site), is_elsewhere ? place_of(*absent.met.site) : 0};
  if (!is_new(key)) return;
  const char* const whole = is_at_barrier(present) ? "work-group" : is_of_subset(present) ? "group" : "sub-group";
  report made{key,
              fmt::format("only part of a {} reaches a barrier or a group function", whole),
              {},
              is_elsewhere ? "make all the group's work-items reach the same call, outside the branch or the loop in "
                             "which they differ"
                           : "make all the group's work-items reach the call: guard the work with a condition, in "
                             "place of returning early or skipping the call"};
  made.parts.push_back({fmt::format("{} of the {}'s work-items, among them {}, wait at", meeting_items.size(), whole,
                                    name_of_actor(present.self.agent, present.self.item)),
                        key.first});
  made.parts.push_back({fmt::format("But {} {}", name_of_actor(absent.self.agent, absent.self.item),
                                    is_elsewhere ? "waits at" : "has returned"),
                        key.second});
  describe_origin(present.self.agent, made);
  emit(made);
}

/// Returns the lane that waits in the sub-group's first collective in program order, of the tangles or of the rest.
work_item* first_waiting(std::span<work_item> lanes, bool in_tangle) {
  work_item* first = nullptr;
  for (work_item& each : lanes) {
    if (each.progress != work_item::state::waiting || is_at_barrier(each)) continue;
    if ((each.met.site->operation == checked_operation::tangle) != in_tangle) continue;
    if (first == nullptr || each.met.site < first->met.site) first = &each;
  }
  return first;
}

bool release_sub_group(work_group& group, std::span<work_item> lanes) {
  if (work_item* const tangled = first_waiting(lanes, true)) return gather(*tangled), complete(group), true;
  if (std::ranges::count(lanes, work_item::state::paused, &work_item::progress) != 0) return false;
  work_item& stranded = *first_waiting(lanes, false);
  if (const work_item* absent = gather(stranded)) report_divergence(stranded, *absent);
  if (meeting_items.empty()) meeting_items.push_back(&stranded); // It is no member of the subset that it named.
  complete(group);
  return true;
}

} // namespace

void release_stranded(work_group& group) {
  for (std::size_t i = 0; i != group.waiting_lanes.size(); ++i)
    if (group.waiting_lanes[i] != 0 &&
        release_sub_group(group, sub_group_of(group.items[i * group.launch->shape.sub_group_size])))
      return;
  if (group.at_barrier != group.unfinished) return;
  work_item& stranded = *std::ranges::find_if(group.items, is_at_barrier);
  report_divergence(stranded, *gather(stranded));
  // All who are at any barrier go on together, as they would on a GPU. That keeps one fault from causing many reports.
  meeting_items.clear();
  for (work_item& each : group.items)
    if (is_at_barrier(each)) meeting_items.push_back(&each);
  complete(group);
}

} // namespace falx::checking

using namespace falx::checking;

std::uint64_t __falx_check_collective(falx::image::checked_site* site, std::uint64_t value, std::uint32_t lane,
                                      std::uint32_t members) noexcept {
  work_item& item = *current_item;
  work_group& group = *item.group;
  members &= ~0U >> (32 - item.ids.sub_group_size);
  item.met = {site, value, lane, members};
  item.progress = work_item::state::waiting;
  const bool is_last =
      site->operation == falx::image::checked_operation::barrier
          ? ++group.at_barrier == group.items.size()
          : (members & ~(group.waiting_lanes[item.ids.sub_group_id] |= 1U << item.ids.sub_group_lane)) == 0;
  if (is_last && members != 0 && gather(item) == nullptr) complete(group);
  suspend(item);
  return item.met.result;
}

void __falx_check_mismatch(falx::image::checked_site* site, const char* parameter, std::uint64_t own,
                           std::uint64_t leaders) noexcept {
  const actor& self = current_item->self;
  const fault_key key{fault::argument_mismatch, place_of(*site)};
  if (!is_new(key)) return;
  report made{key,
              "a group function gets different arguments where they must be the same",
              {},
              "pass the same value in all the group's work-items; select_from_group takes a different lane in each"};
  // Addresses differ from run to run, and the bits of a floating-point number would say little.
  const bool are_counts = std::max(own, leaders) < 1 << 24;
  made.parts.push_back({fmt::format("'{}' is {} in the group's leader, but {} in {}", parameter,
                                    are_counts ? std::to_string(leaders) : "one value",
                                    are_counts ? std::to_string(own) : "another", name_of_actor(self.agent, self.item)),
                        key.first});
  describe_origin(self.agent, made);
  emit(made);
}

void __falx_check_item_barrier() noexcept {
  actor& self = current_item->self;
  self.group.epoch = ++self.epoch;
  self.item = self.sub_group.first = self.group.first;
}

void __falx_check_next_item(std::size_t linear_id) noexcept {
  actor& self = current_item->self;
  self.item = self.sub_group.first = self.group.first + static_cast<std::uint32_t>(linear_id % self.group.size);
}
