#pragma once

// Who did what, and what happens before what.
//
// An agent is a command or a thread of the host. An actor is what runs code: a work-item, or an agent that has none.
// Each actor counts epochs, and begins a new one at each barrier and each release. An access is recorded as its
// work-item and a context, which holds all that the many accesses of one instruction in one epoch have in common.

#include "checker/base/clock.hpp"
#include "checker/reports/report.hpp"

#include <array>
#include <deque>
#include <memory>
#include <unordered_map>

namespace falx::checking {

using scope = image::checked_scope;

/// The index space of a kernel, as reports need it. Sizes are by axis.
struct kernel_shape {
  std::string name;
  unsigned dimensions;
  std::array<std::uint64_t, 3> local_size;
  std::array<std::uint64_t, 3> group_count;
  /// A work-item's number is its group's times this, plus its own within the group.
  std::uint32_t group_size;
  std::uint32_t sub_group_size;
  enum class style : std::uint8_t { single_task, range, nd_range, hierarchical, reduction } launched;

  auto operator<=>(const kernel_shape&) const = default;
};

struct agent {
  enum class kind : std::uint8_t { thread, host_task, kernel, copy, fill, async_free };

  kind type;
  /// Where it was submitted, or started.
  place origin = 0;
  const kernel_shape* shape = nullptr;
  /// Threads are counted from the main one, which is 0.
  unsigned thread_number = 0;
};

/// No agent has the number 0.
[[clang::no_destroy]] inline std::deque<agent> agents(1);
std::uint32_t add_agent(const agent& added);

enum class operation : std::uint8_t {
  read,
  write,
  atomic_read,
  atomic_write,
  sycl_free,
  heap_free, ///< It conflicts only with a device's accesses, since the host's own are for ThreadSanitizer to check.
};

struct context {
  std::uint32_t agent;
  std::uint32_t epoch;
  place where;
  operation what;
  scope reach = scope::system;
  /// Another agent's access to the same place, which nothing orders with this one. Such contexts form a list.
  std::uint32_t earlier = 0;
  /// The last agent for which the whole list was found to be in the past.
  std::uint32_t settled_for = 0;
};

/// No context has the number 0.
inline constinit context* contexts = nullptr;
std::uint32_t add_context(const context& added);

/// A context in the high half, and a work-item in the low half. It is 0 if there has been no access.
using record = std::uint64_t;
inline constexpr std::uint32_t unknown_item = ~0U;
inline const context& context_of(record access) { return contexts[access >> 32]; }

/// What a clock's epoch is of. A clock knows of the accesses that were made in earlier epochs.
enum class key_level : std::uint8_t { agent, work_group, sub_group, work_item };
inline std::uint64_t key_of(std::uint32_t agent, key_level level = key_level::agent, std::uint32_t first_item = 0) {
  return (std::uint64_t{agent} << 2 | static_cast<std::uint64_t>(level)) << 32 | first_item;
}
/// The epoch of an agent that has finished.
inline constexpr std::uint32_t end_of_time = ~0U;

/// Consecutive work-items, and the epoch that began at their last barrier.
struct team {
  bool has(std::uint32_t item) const { return item - first < size; }

  std::uint32_t first = 0;
  std::uint32_t size = 0;
  std::uint32_t epoch = 0;
};

/// What fences have left for atomic operations to complete, by scope.
struct fence_state {
  std::array<vector_clock, 5> to_release;
  std::array<vector_clock, 5> to_acquire;
};

/// What the work-items of a kernel share.
struct command_knowledge {
  /// What happens before the kernel starts.
  vector_clock at_start;
  /// What its work-items have acquired from other agents.
  vector_clock learnt;
};

struct actor {
  std::uint32_t agent = 0;
  std::uint32_t epoch = 0;
  std::uint32_t item = 0;
  team group;
  team sub_group;
  /// What it knows besides its barriers and `command`.
  vector_clock known;
  // These two are null except in a kernel.
  command_knowledge* command = nullptr;
  /// What has been released to this work-group or its sub-groups alone. It is null in a group of one.
  std::unordered_map<std::uint64_t, vector_clock>* group_releases = nullptr;
  std::unique_ptr<fence_state> fences;
};

/// Whether program order or a barrier puts an access of the actor's own agent in its past.
inline bool follows_in_group(const actor& now, std::uint32_t item, std::uint32_t epoch) {
  return item == now.item || (now.group.has(item) && epoch < now.group.epoch) ||
         (now.sub_group.has(item) && epoch < now.sub_group.epoch);
}

/// Whether the access happens before all that the actor's agent does from now on.
bool is_settled(const actor& now, const context& before);
/// Whether the access happens before what the actor does now.
bool follows(const actor& now, const context& before, std::uint32_t item);

/// Returns all that happens before this point of the actor, which then begins a new epoch.
vector_clock release(actor& releasing);

/// Says who made an access, as in "work-item 3 of kernel 'k'".
std::string name_of_actor(std::uint32_t agent, std::uint32_t item);
/// Adds the part of a report that describes an access. `bytes` is 0 if it is unknown.
void describe_access(const context& made, std::uint32_t item, std::size_t bytes, bool is_previous, report& into);
/// Adds the part that says where the agent was submitted or started, unless the report has shown that place.
void describe_origin(std::uint32_t agent, report& into);

} // namespace falx::checking
