#pragma once

#include <cstdint>
#include <utility>

namespace falx::checking {

/// A vector clock: a map from keys to epochs, in which an absent key has epoch 0.
///
/// A million work-items may each take a lock, and so each know of all the earlier ones. So clocks are Patricia trees
/// that share their nodes (Okasaki and Gill, 1998). A copy is free, and a join visits only the nodes that differ.
class vector_clock {
public:
  struct node;

  vector_clock() = default;
  vector_clock(const vector_clock& other) noexcept { join(other); }
  vector_clock(vector_clock&& other) noexcept : m_root(std::exchange(other.m_root, nullptr)) {}
  vector_clock& operator=(vector_clock other) noexcept {
    std::swap(m_root, other.m_root);
    return *this;
  }
  ~vector_clock() {
    if (m_root != nullptr) drop(m_root);
  }

  bool empty() const noexcept { return m_root == nullptr; }
  std::uint32_t at(std::uint64_t key) const noexcept;
  /// Makes the key's epoch at least this.
  void raise(std::uint64_t key, std::uint32_t epoch) noexcept;
  /// Raises each key to its epoch in the other clock.
  void join(const vector_clock& other) noexcept;

private:
  static void drop(node* tree) noexcept;

  node* m_root = nullptr;
};

} // namespace falx::checking
