#pragma once

#include <atomic>
#include <utility>

namespace falx {

/// A list that any thread may read without a lock while others add to it. Its elements never move.
///
/// A reader that acquires the head sees the older nodes too, since each swap continues the earlier ones' release.
template <typename T> class growing_list {
  struct node {
    T value;
    node* next;
  };

public:
  struct iterator {
    T& operator*() const noexcept { return at->value; }
    void operator++() noexcept { at = at->next; }
    bool operator==(const iterator&) const = default;
    node* at;
  };

  constexpr growing_list() = default;
  ~growing_list() { clear(); }

  template <typename... Args> T& emplace(Args&&... args) {
    auto* added = new node{T{std::forward<Args>(args)...}, m_head.load(std::memory_order_relaxed)};
    while (!m_head.compare_exchange_weak(added->next, added, std::memory_order_release, std::memory_order_relaxed)) {
    }
    return added->value;
  }

  /// Only when no one is reading.
  void clear() noexcept {
    for (node* at = m_head.exchange(nullptr); at != nullptr;) delete std::exchange(at, at->next);
  }

  iterator begin() const noexcept { return {m_head.load(std::memory_order_acquire)}; }
  iterator end() const noexcept { return {nullptr}; }

private:
  std::atomic<node*> m_head{};
};

} // namespace falx
