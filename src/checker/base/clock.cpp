#include "checker/base/clock.hpp"

#include "checker/base/budget.hpp"

#include <bit>
#include <functional>

namespace falx::checking {

struct vector_clock::node {
  /// A leaf's key, or the bits above `bit` that all the keys under a branch share.
  std::uint64_t prefix;
  /// The bit in which the two sides differ. It is 0 in a leaf.
  std::uint64_t bit;
  node* sides[2];
  std::uint32_t epoch;
  std::uint32_t references;
};

namespace {

using node = vector_clock::node;

/// Unused nodes, linked through their first side.
constinit node* spare_nodes = nullptr;

node* make_node(const node& value) {
  if (spare_nodes == nullptr) {
    constexpr std::size_t batch = 1024;
    charge(batch * sizeof(node));
    node* const fresh = new node[batch];
    for (std::size_t i = 0; i != batch; ++i) fresh[i].sides[0] = std::exchange(spare_nodes, &fresh[i]);
  }
  node* const made = std::exchange(spare_nodes, spare_nodes->sides[0]);
  *made = value;
  made->references = 1;
  return made;
}

node* retained(node* tree) {
  ++tree->references;
  return tree;
}

void release_node(node* tree) {
  if (--tree->references != 0) return;
  if (tree->bit != 0)
    for (node* side : tree->sides) release_node(side);
  tree->sides[0] = std::exchange(spare_nodes, tree);
}

std::uint64_t bits_above(std::uint64_t key, std::uint64_t bit) { return key & ~(bit | (bit - 1)); }

/// Returns a branch with these sides, and takes over the references to them. It is `one` or `other` if that will do.
node* branch_with(node* left, node* right, node* one, node* other) {
  for (node* known : {one, other}) {
    if (known->sides[0] != left || known->sides[1] != right) continue;
    --left->references;
    --right->references;
    return retained(known);
  }
  return make_node({one->prefix, one->bit, {left, right}});
}

/// Returns a new reference. Of two equal trees it always picks the same, so that clocks come to share more nodes.
node* merged(node* a, node* b) {
  if (a == b) return retained(a);
  if (a->bit < b->bit || (a->bit == b->bit && std::less()(b, a))) std::swap(a, b);
  if (a->bit == b->bit && a->prefix == b->prefix) {
    if (a->bit == 0) return retained(a->epoch >= b->epoch ? a : b);
    return branch_with(merged(a->sides[0], b->sides[0]), merged(a->sides[1], b->sides[1]), a, b);
  }
  if (a->bit > b->bit && bits_above(b->prefix, a->bit) == a->prefix) {
    const bool is_right = (b->prefix & a->bit) != 0;
    return branch_with(is_right ? retained(a->sides[0]) : merged(a->sides[0], b),
                       is_right ? merged(a->sides[1], b) : retained(a->sides[1]), a, a);
  }
  const std::uint64_t bit = std::bit_floor(a->prefix ^ b->prefix);
  if ((a->prefix & bit) != 0) std::swap(a, b);
  return make_node({bits_above(a->prefix, bit), bit, {retained(a), retained(b)}});
}

} // namespace

std::uint32_t vector_clock::at(std::uint64_t key) const noexcept {
  const node* tree = m_root;
  while (tree != nullptr && tree->bit != 0) tree = tree->sides[(key & tree->bit) != 0 ? 1 : 0];
  return tree != nullptr && tree->prefix == key ? tree->epoch : 0;
}

void vector_clock::raise(std::uint64_t key, std::uint32_t epoch) noexcept {
  if (at(key) >= epoch) return;
  vector_clock single;
  single.m_root = make_node({.prefix = key, .epoch = epoch});
  join(single);
}

void vector_clock::join(const vector_clock& other) noexcept {
  if (other.m_root == nullptr || other.m_root == m_root) return;
  node* const before = std::exchange(m_root, m_root != nullptr ? merged(m_root, other.m_root) : retained(other.m_root));
  if (before != nullptr) release_node(before);
}

void vector_clock::drop(node* tree) noexcept { release_node(tree); }

} // namespace falx::checking
