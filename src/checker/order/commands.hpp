#pragma once

// The order that the program has asked for among its commands: by events, queues, barriers and accessors.

#include "checker/memory/allocations.hpp"
#include "checker/memory/history.hpp"
#include "runtime/common/checker.hpp"

#include <memory>

namespace falx::checking {

using id = detail::checker::id;

/// A command, a host accessor, or a point that only joins others.
struct node {
  enum class state : std::uint8_t { waiting, running, finished };

  state progress = state::waiting;
  /// Its clock grows from what its submitter knew to all that happens before its end. Its agent is 0 if it touches no
  /// memory.
  actor self;
  /// The nodes that it follows, and that had not finished when it was submitted.
  std::vector<std::shared_ptr<node>> before;
  /// The parts of buffers that its accessors reach.
  std::vector<std::pair<address_range, allocation*>> windows;
};

/// Returns the node of a task that is running, or null if the checker does not know the task.
node* running_node(id task);
/// Returns null unless the task has finished.
node* finished_node(id task);

void add_queue(id queue);
void submit(const detail::checker::submitted_command& command, bool follows_queue);
std::shared_ptr<node> commands_of(id queue);

void use_buffer(id task, id buffer, std::size_t begin, std::size_t end, bool writes);
void waited_for_buffer(id buffer);
void remove_buffer(id buffer);
void request_access(id task);

/// All that the task follows has finished. Returns its node, or null if the checker does not know the task.
node* begin(id task);
void finish(node& running);

/// The calling thread knows that the node has finished.
void waited_for(node& finished);
void waited_for(id task);

} // namespace falx::checking
