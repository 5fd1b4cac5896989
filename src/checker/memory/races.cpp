#include "checker/memory/races.hpp"

#include "checker/memory/allocations.hpp"

#include <fmt/format.h>

namespace falx::checking {
namespace {

bool is_atomic(const context& each) {
  return each.what == operation::atomic_read || each.what == operation::atomic_write;
}

bool is_host(const agent& each) { return each.type == agent::kind::thread || each.type == agent::kind::host_task; }

/// The narrowest scope that includes both actors.
scope distance(const actor& now, const context& before, std::uint32_t item) {
  if (before.agent == now.agent)
    return now.sub_group.has(item) ? scope::sub_group : now.group.has(item) ? scope::work_group : scope::device;
  return is_host(agents[now.agent]) || is_host(agents[before.agent]) ? scope::system : scope::device;
}

/// Whether two accesses, of which the caller knows that one writes, need to be ordered.
bool conflicts(const live_access& now, const context& before, std::uint32_t item) {
  const context& own = contexts[now.context];
  if (is_atomic(own) && is_atomic(before)) return std::min(own.reach, before.reach) < distance(now.who, before, item);
  if (own.what == operation::heap_free) return !is_host(agents[before.agent]);
  return agents[own.agent].type != agent::kind::thread || agents[before.agent].type != agent::kind::thread;
}

std::string remedy_for(const live_access& now, const context& before, std::uint32_t item) {
  const context& own = contexts[now.context];
  const scope apart = distance(now.who, before, item);
  if (is_atomic(own) && is_atomic(before))
    return fmt::format("give both atomic operations memory_scope::{}, which includes both sides",
                       apart == scope::work_group ? "work_group"
                       : apart == scope::device   ? "device"
                                                  : "system");
  if (own.what == operation::sycl_free || own.what == operation::heap_free)
    return "wait for the command before freeing its memory";
  if (own.agent != before.agent && agents[own.agent].type == agent::kind::thread)
    return "wait for the command's event or its queue first, or use a host accessor";
  if (agents[before.agent].type == agent::kind::thread)
    return "finish the host's access before submitting the command, or wait for the command first";
  if (own.agent != before.agent)
    return "make one command depend on the other's event, or submit both to an in-order queue";
  if (agents[own.agent].shape->launched == kernel_shape::style::hierarchical && apart != scope::device)
    return "put the two accesses in separate calls of parallel_for_work_item, or use sycl::atomic_ref";
  if (apart == scope::sub_group)
    return "put a group_barrier of the sub-group or the work-group between the two accesses, since a sub-group need "
           "not run in step";
  if (apart == scope::work_group && agents[own.agent].shape->launched == kernel_shape::style::nd_range)
    return "put a group_barrier of the work-group between the two accesses";
  return "no barrier can order these work-items, so split the kernel in two, or use sycl::atomic_ref for both "
         "accesses, or order them with a release and an acquire of memory_scope::device";
}

std::string headline_for(const live_access& now, const context& before, std::uint32_t item) {
  const agent& own = agents[now.who.agent];
  const agent& other = agents[before.agent];
  if (own.type == agent::kind::thread || other.type == agent::kind::thread)
    return "data race between a command and the host";
  if (&own != &other) return "data race between commands";
  if (own.shape->launched != kernel_shape::style::nd_range) return "data race between work-items";
  return distance(now.who, before, item) == scope::device ? "data race between work-groups"
                                                          : "data race between work-items of one work-group";
}

void report_race(const live_access& now, const context& before, std::uint32_t item, std::uintptr_t address) {
  const context& own = contexts[now.context];
  const bool is_within_kernel = own.agent == before.agent;
  if (!is_within_kernel && arena.contains(address) && nearest_allocation(address).is_scratch) return;
  const fault_key key{is_within_kernel ? fault::race : fault::command_race, own.where, before.where};
  if (!is_new(key)) return;
  report made{key, headline_for(now, before, item), {}, remedy_for(now, before, item)};
  describe_access(own, now.who.item, now.bytes, false, made);
  describe_access(before, item, 0, true, made);
  describe_location(address, allocation_at(address), made);
  describe_origin(own.agent, made);
  describe_origin(before.agent, made);
  emit(made);
}

/// Returns a context like `head` whose list goes on with `earlier`.
std::uint32_t linked(std::uint32_t head, std::uint32_t earlier) {
  [[clang::no_destroy]] static std::map<std::tuple<std::uint32_t, std::uint32_t, place, operation, std::uint32_t>,
                                        std::uint32_t> known;
  const context& own = contexts[head];
  if (own.earlier == earlier) return head;
  std::uint32_t& made = known[{own.agent, own.epoch, own.where, own.what, earlier}];
  if (made == 0) made = add_context({own.agent, own.epoch, own.where, own.what, own.reach, earlier});
  return made;
}

/// Drops the accesses that the actor's own takes the place of. It looks at only the first few, so that many independent
/// readers of one input do not take quadratic time.
std::uint32_t still_open(const actor& now, std::uint32_t list, unsigned depth = 16) {
  if (list == 0 || depth == 0) return list;
  const std::uint32_t rest = still_open(now, contexts[list].earlier, depth - 1);
  return contexts[list].agent == now.agent || is_settled(now, contexts[list]) ? rest : linked(list, rest);
}

} // namespace

void examine(const live_access& now, record before, std::uintptr_t address) {
  auto item = static_cast<std::uint32_t>(before);
  bool is_all_settled = true;
  for (const context* each = &context_of(before);; each = &contexts[each->earlier], item = unknown_item) {
    if (each->settled_for == now.who.agent) break;
    if (!is_settled(now.who, *each)) {
      is_all_settled = false;
      if (conflicts(now, *each, item) && !follows(now.who, *each, item)) report_race(now, *each, item, address);
    }
    if (each->earlier == 0) break;
  }
  if (is_all_settled) contexts[before >> 32].settled_for = now.who.agent;
}

record with_sharer(const live_access& now, record before) {
  const auto list = static_cast<std::uint32_t>(before >> 32);
  const context& head = contexts[list];
  if (head.agent == now.who.agent && head.reach <= contexts[now.context].reach &&
      !follows(now.who, head, static_cast<std::uint32_t>(before)))
    return before;

  struct remembered {
    std::uint32_t own, list, result;
  };
  static constinit std::array<remembered, 1024> recent{};
  remembered& entry = recent[(now.context * 31 + list) % recent.size()];
  if (entry.own != now.context || entry.list != list) {
    entry = {now.context, list, linked(now.context, still_open(now.who, list))};
    if (entry.result == now.context && head.agent != now.who.agent) contexts[list].settled_for = now.who.agent;
  }
  return record{entry.result} << 32 | now.who.item;
}

} // namespace falx::checking
