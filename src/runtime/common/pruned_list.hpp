#pragma once

#include <cstddef>
#include <vector>

namespace falx::detail {

/// A list that is pruned whenever it has doubled, so that adding takes constant time on average, and the list stays
/// within twice what pruning leaves.
template <typename T> struct pruned_list {
  /// `prune` takes the vector, and may remove or replace any of its items.
  template <typename Prune> void add(const T& item, Prune prune) {
    if (items.size() >= prune_at) {
      prune(items);
      prune_at = 2 * items.size() + slack;
    }
    items.push_back(item);
  }

  void clear() noexcept {
    items.clear();
    prune_at = slack;
  }

  static constexpr std::size_t slack = 4;

  std::vector<T> items;
  std::size_t prune_at = slack;
};

} // namespace falx::detail
