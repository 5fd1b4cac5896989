#pragma once

// Which stream an out-of-order queue gives a command to.

#include <cstddef>
#include <span>

namespace falx::detail {

struct stream_facts {
  bool idle = false;
  /// Its last command is one that the new command must follow.
  bool ends_with_dependency = false;
};

/// An index into `open`, or `open.size()` to open another stream, which is chosen only below `limit`. `turn` counts the
/// queue's choices. A chain stays in its stream, where it needs no markers; independent commands spread out.
constexpr std::size_t choose_stream(std::span<const stream_facts> open, std::size_t limit, std::size_t turn) {
  for (std::size_t i = 0; i < open.size(); ++i)
    if (open[i].ends_with_dependency && !open[i].idle) return i;
  for (std::size_t i = 0; i < open.size(); ++i)
    if (open[i].idle) return i;
  return open.size() < limit ? open.size() : turn % open.size();
}

} // namespace falx::detail
