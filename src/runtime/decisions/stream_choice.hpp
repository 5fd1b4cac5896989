#pragma once

// Chooses the stream that an out-of-order queue gives a task to.

#include <cstddef>
#include <span>

namespace falx::detail {

struct stream_facts {
  bool idle = false;
  /// Its last task is one that the new task must follow.
  bool ends_with_dependency = false;
  /// Another thread is giving it a command, which may take as long as a compile or a copy.
  bool occupied = false;
};

/// Returns an index into `open`, or `open.size()` to open another stream, which is chosen only below `limit`. `turn`
/// counts the queue's choices. A chain stays in its stream, where it needs no markers, and independent tasks spread
/// out.
constexpr std::size_t choose_stream(std::span<const stream_facts> open, std::size_t limit, std::size_t turn) {
  for (std::size_t i = 0; i < open.size(); ++i)
    if (open[i].ends_with_dependency && !open[i].idle) return i;
  for (std::size_t i = 0; i < open.size(); ++i)
    if (open[i].idle) return i;
  if (open.size() < limit) return open.size();
  for (std::size_t i = 0; i < open.size(); ++i)
    if (const std::size_t index = (turn + i) % open.size(); !open[index].occupied) return index;
  return turn % open.size();
}

} // namespace falx::detail
