#include "runtime/streams/task_locks.hpp"

#include <array>
#include <cstdint>
#include <memory>

namespace falx::detail {
namespace {

constexpr int index_bits = 5;

auto& table() {
  [[clang::no_destroy]] static std::array<task_lock, 1 << index_bits> instance;
  return instance;
}

} // namespace

task_lock& lock_for(const void* object) noexcept {
  // Fibonacci hashing, since the heaps of different threads hand out addresses that differ only in their high bits.
  return table()[reinterpret_cast<std::uint64_t>(object) * 0x9E37'79B9'7F4A'7C15 >> (64 - index_bits)];
}

void task_locks::before_fork() {
  for (task_lock& each : table()) each.mutex.lock();
}

void task_locks::after_fork_in_parent() {
  for (task_lock& each : table()) each.mutex.unlock();
}

void task_locks::after_fork_in_child() {
  for (task_lock& each : table()) {
    // The old one may list waiting threads of the parent, which the child does not have.
    std::construct_at(&each.progressed);
    each.mutex.unlock();
  }
}

} // namespace falx::detail
