#include "checker/memory/history.hpp"

#include "checker/base/budget.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::checking {
namespace {

constexpr std::uint32_t most_contexts = 1 << 28;
constinit std::uint32_t context_count = 1;

/// A clock has this key if it knows of any of a kernel's work-items.
std::uint64_t key_of_any_item(std::uint32_t kernel) { return key_of(kernel, key_level::agent, 1); }

/// Turns a linear id into one for each axis.
std::array<std::uint64_t, 3> ids_of(std::uint64_t linear, const std::array<std::uint64_t, 3>& sizes) {
  return {linear % sizes[0], linear / sizes[0] % sizes[1], linear / sizes[0] / sizes[1]};
}

std::string text_of_id(const std::array<std::uint64_t, 3>& by_axis, unsigned dimensions) {
  std::string text = std::to_string(by_axis[dimensions - 1]);
  for (unsigned axis = dimensions - 1; axis-- != 0;) text += fmt::format(", {}", by_axis[axis]);
  return dimensions == 1 ? text : "{" + text + "}";
}

std::string name_of_item(const kernel_shape& shape, std::uint32_t item) {
  using enum kernel_shape::style;
  if (shape.launched == single_task) return "the single task";
  if (item == unknown_item || shape.launched == reduction) return "a work-item";
  const auto group = ids_of(item / shape.group_size, shape.group_count);
  const std::string group_text = text_of_id(group, shape.dimensions);
  if (shape.launched == range) return "work-item " + group_text;
  if (shape.launched == hierarchical)
    return fmt::format("the work-item with linear id {} in work-group {}", item % shape.group_size, group_text);
  const auto local = ids_of(item % shape.group_size, shape.local_size);
  auto global = local;
  for (unsigned axis = 0; axis < 3; ++axis) global[axis] += group[axis] * shape.local_size[axis];
  return fmt::format("work-item {} (local id {} in work-group {})", text_of_id(global, shape.dimensions),
                     text_of_id(local, shape.dimensions), group_text);
}

} // namespace

std::uint32_t add_agent(const agent& added) {
  charge(sizeof(agent));
  agents.push_back(added);
  return static_cast<std::uint32_t>(agents.size() - 1);
}

std::uint32_t add_context(const context& added) {
  if (contexts == nullptr) contexts = static_cast<context*>(reserve(most_contexts * sizeof(context)));
  if (context_count == most_contexts)
    stop("the checker's memory for the history of accesses is full; run fewer launches, or shorter ones");
  charge(sizeof(context));
  contexts[context_count] = added;
  return context_count++;
}

bool is_settled(const actor& now, const context& before) {
  if (before.agent == now.agent) return now.command == nullptr;
  return (now.command != nullptr ? now.command->at_start : now.known).at(key_of(before.agent)) > before.epoch;
}

bool follows(const actor& now, const context& before, std::uint32_t item) {
  if (before.agent == now.agent && follows_in_group(now, item, before.epoch)) return true;
  const auto knows = [&](std::uint64_t key, std::uint32_t epoch) {
    return now.known.at(key) > epoch || (now.command != nullptr && now.command->at_start.at(key) > epoch);
  };
  if (knows(key_of(before.agent), before.epoch)) return true;
  const kernel_shape* shape = agents[before.agent].shape;
  if (shape == nullptr || !knows(key_of_any_item(before.agent), 0)) return false;
  if (item == unknown_item) return true; // It may be one of those that are known, and a report must be certain.
  const std::uint32_t local = item % shape->group_size;
  return knows(key_of(before.agent, key_level::work_item, item), before.epoch) ||
         knows(key_of(before.agent, key_level::sub_group, item - local % shape->sub_group_size), before.epoch) ||
         knows(key_of(before.agent, key_level::work_group, item - local), before.epoch);
}

vector_clock release(actor& releasing) {
  vector_clock& known = releasing.known;
  const std::uint32_t own = releasing.agent;
  ++releasing.epoch;
  if (releasing.command == nullptr) {
    known.raise(key_of(own), releasing.epoch);
    return known;
  }
  known.join(releasing.command->at_start);
  known.raise(key_of_any_item(own), 1);
  known.raise(key_of(own, key_level::work_group, releasing.group.first), releasing.group.epoch);
  if (releasing.sub_group.epoch > releasing.group.epoch)
    known.raise(key_of(own, key_level::sub_group, releasing.sub_group.first), releasing.sub_group.epoch);
  known.raise(key_of(own, key_level::work_item, releasing.item), releasing.epoch);
  return known;
}

std::string name_of_actor(std::uint32_t number, std::uint32_t item) {
  const agent& who = agents[number];
  switch (who.type) {
  case agent::kind::kernel:
    return who.shape != nullptr ? fmt::format("{} of kernel '{}'", name_of_item(*who.shape, item), who.shape->name)
                                : "a kernel";
  case agent::kind::copy: return "a copy command";
  case agent::kind::fill: return "a fill command";
  case agent::kind::async_free: return "async_free";
  case agent::kind::host_task: return "a host task";
  case agent::kind::thread: break;
  }
  if (who.thread_number == unknown_item) return "a thread that a library started";
  return who.thread_number == 0 ? "the host's main thread" : fmt::format("the host's thread {}", who.thread_number);
}

void describe_access(const context& made, std::uint32_t item, std::size_t bytes, bool is_previous, report& into) {
  constexpr const char* operations[] = {"read", "write", "atomic read", "atomic write", "free", "free"};
  constexpr const char* scopes[] = {"work_item", "sub_group", "work_group", "device", "system"};
  std::string text = fmt::format("{}{}", is_previous ? "previous " : "", operations[static_cast<int>(made.what)]);
  text[0] += 'A' - 'a';
  if (bytes != 0) text += fmt::format(" of {} byte{}", bytes, bytes == 1 ? "" : "s");
  if (made.what == operation::atomic_read || made.what == operation::atomic_write)
    text += fmt::format(" with memory_scope::{}", scopes[static_cast<int>(made.reach)]);
  into.parts.push_back({text + " by " + name_of_actor(made.agent, item), made.where});
}

void describe_origin(std::uint32_t number, report& into) {
  const agent& who = agents[number];
  if (who.shape != nullptr) into.kernels.push_back(who.shape->name);
  if (who.origin == 0 || std::ranges::count(into.parts, who.origin, &report::part::where) != 0) return;
  if (who.type == agent::kind::thread)
    into.parts.push_back({fmt::format("Thread {} was started at", who.thread_number), who.origin});
  else
    into.parts.push_back({who.shape != nullptr ? fmt::format("Kernel '{}' was submitted at", who.shape->name)
                                               : "The host task was submitted at",
                          who.origin});
}

} // namespace falx::checking
