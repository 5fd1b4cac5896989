#include "checker/order/commands.hpp"

#include "checker/order/threads.hpp"

#include <algorithm>

namespace falx::checking {
namespace {

using node_ptr = std::shared_ptr<node>;
using action = detail::checker::action;

struct queue_record {
  /// What every later command follows.
  node_ptr fence;
  /// It follows all the queue's commands.
  node_ptr all;
};

/// The users of one range of a buffer. A writer follows the earlier users, and so stands for them.
struct buffer_part {
  std::size_t begin;
  std::size_t end;
  node_ptr writer;
  node_ptr readers;
};

/// The runtime reuses its tasks, and a new node then takes the place of the old.
[[clang::no_destroy]] std::unordered_map<id, node_ptr> task_nodes;
[[clang::no_destroy]] std::unordered_map<id, queue_record> queue_records;
[[clang::no_destroy]] std::unordered_map<id, std::vector<buffer_part>> buffer_parts;

void follow(node& later, const node_ptr& earlier) {
  if (earlier == nullptr || earlier.get() == &later) return;
  if (earlier->progress == node::state::finished)
    later.self.known.join(earlier->self.known);
  else
    later.before.push_back(earlier);
}

/// Returns a node that follows `added` and all that `join` follows. It is `join` itself, unless something else refers
/// to that or it is null.
node_ptr joined(node_ptr join, const node_ptr& added) {
  if (join.use_count() != 1) {
    const node_ptr earlier = std::exchange(join, std::make_shared<node>());
    follow(*join, earlier);
  }
  // Most commands have finished by the time that the next is submitted, so the list stays short.
  while (!join->before.empty() && join->before.back()->progress == node::state::finished) {
    join->self.known.join(join->before.back()->self.known);
    join->before.pop_back();
  }
  join->progress = node::state::waiting;
  follow(*join, added);
  return join;
}

/// Takes in the clocks of the nodes before this one, which must all have ended. Those that never ran, because they
/// only join others or because they failed, end now. This is no recursion, since such a chain may be long.
void absorb_earlier(node& last) {
  std::vector<node*> path{&last};
  while (!path.empty()) {
    node& later = *path.back();
    if (later.before.empty()) {
      path.pop_back();
      if (!path.empty()) finish(later);
    } else if (node& earlier = *later.before.back(); earlier.progress == node::state::waiting) {
      path.push_back(&earlier);
    } else {
      later.self.known.join(earlier.self.known);
      later.before.pop_back();
    }
  }
}

node* node_in_state(id task, node::state wanted) {
  const auto found = task_nodes.find(task);
  return found != task_nodes.end() && found->second->progress == wanted ? found->second.get() : nullptr;
}

agent::kind kind_of(action what) {
  using enum agent::kind;
  return what == action::kernel ? kernel : what == action::copy ? copy : what == action::fill ? fill : host_task;
}

} // namespace

node* running_node(id task) { return node_in_state(task, node::state::running); }
node* finished_node(id task) { return node_in_state(task, node::state::finished); }

void add_queue(id queue) { queue_records.erase(queue); }

void submit(const detail::checker::submitted_command& command, bool follows_queue) {
  const auto made = std::make_shared<node>();
  made->self.known = release_here();
  if (command.what != action::none) {
    made->self.agent = add_agent({kind_of(command.what), current_place()});
    note_submitted(made->self.agent);
  }
  for (const id earlier : command.after)
    if (const auto found = task_nodes.find(earlier); found != task_nodes.end()) follow(*made, found->second);
  task_nodes[command.task] = made;

  queue_record& queue = queue_records[command.queue];
  if (follows_queue) follow(*made, command.follows_all ? queue.all : queue.fence);
  if (follows_queue && command.precedes_all) queue.fence = made;
  queue.all = joined(std::move(queue.all), made);
}

std::shared_ptr<node> commands_of(id queue) { return queue_records[queue].all; }

void use_buffer(id task, id buffer, std::size_t begin, std::size_t end, bool writes) {
  if (begin == end) return;
  const node_ptr& user = task_nodes.at(task);
  allocation& memory = buffer_memory.at(buffer);
  user->windows.push_back({{memory.start + begin, end - begin}, &memory});
  // The host may write through code that was built without the checker.
  const bool is_on_host = user->self.agent == 0 || agents[user->self.agent].type == agent::kind::host_task;
  if (writes && is_on_host) memory.is_poisoned = false;

  std::vector<buffer_part>& parts = buffer_parts[buffer];
  for (const buffer_part& each : parts) {
    if (each.end <= begin || end <= each.begin) continue;
    follow(*user, each.writer);
    if (!writes || each.readers == nullptr) continue;
    // The task may be one of the readers itself, so it cannot follow their join.
    user->self.known.join(each.readers->self.known);
    for (const node_ptr& reader : each.readers->before) follow(*user, reader);
  }
  if (writes) std::erase_if(parts, [&](const buffer_part& each) { return begin <= each.begin && each.end <= end; });
  auto same = std::ranges::find_if(parts, [&](const auto& each) { return each.begin == begin && each.end == end; });
  if (same == parts.end()) same = parts.insert(same, {begin, end});
  if (writes)
    same->writer = user;
  else if (same->writer != user)
    same->readers = joined(std::move(same->readers), user);
}

void waited_for_buffer(id buffer) {
  for (const buffer_part& each : buffer_parts[buffer])
    for (const node_ptr& user : {each.writer, each.readers})
      if (user != nullptr) waited_for(*user);
}

void remove_buffer(id buffer) { buffer_parts.erase(buffer); }

void request_access(id task) { task_nodes[task] = std::make_shared<node>(); }

node* begin(id task) {
  node* const found = node_in_state(task, node::state::waiting);
  if (found == nullptr) return nullptr;
  absorb_earlier(*found);
  found->progress = node::state::running;
  return found;
}

void finish(node& running) {
  running.progress = node::state::finished;
  running.windows = {};
  if (running.self.agent == 0) return;
  running.self.known.raise(key_of(running.self.agent), end_of_time);
  note_finished(running.self.agent);
}

void waited_for(node& finished) {
  if (finished.progress == node::state::waiting) {
    absorb_earlier(finished);
    finish(finished);
  }
  acquire_here(finished.self.known);
}

void waited_for(id task) {
  if (const auto found = task_nodes.find(task); found != task_nodes.end()) waited_for(*found->second);
}

} // namespace falx::checking
