// Registers a task's requirements with all its buffers, as one atomic step.

#include "runtime/buffers/storage.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/scheduler/scheduler.hpp"

namespace falx::detail {
namespace {

/// Holds each storage's mutex. With all of them held, two tasks cannot each get ahead of the other in a different
/// buffer. They are locked in order of address, which prevents a deadlock.
class storage_locks {
public:
  storage_locks(std::span<const requirement> requirements, std::pmr::memory_resource* arena) : m_locked(arena) {
    m_locked.reserve(requirements.size());
    for (const requirement& need : requirements) m_locked.push_back(need.memory);
    std::ranges::sort(m_locked);
    m_locked.erase(std::unique(m_locked.begin(), m_locked.end()), m_locked.end());
    for (storage* memory : m_locked) memory->mutex.lock();
  }
  storage_locks(const storage_locks&) = delete;
  ~storage_locks() {
    for (storage* memory : m_locked) memory->mutex.unlock();
  }

private:
  std::pmr::vector<storage*> m_locked;
};

/// Schedules every migration, even after one fails, since tasks may be waiting for each. Returns the first failure.
std::exception_ptr start(std::span<const migration> migrations) noexcept {
  std::exception_ptr first;
  for (const migration& each : migrations) {
    const auto on_failure = [memory = each.memory](const std::exception_ptr& cause) {
      if (const auto alive = memory.lock()) alive->set_lost(cause);
    };
    try {
      schedule({each.target, {&each.after, each.after ? 1U : 0U}, each.copy, each.streams, {on_failure}});
    } catch (...) {
      if (!first) first = std::current_exception();
    }
  }
  return first;
}

} // namespace

void acquire(std::span<const requirement> requirements, const task_ptr& user,
             const std::shared_ptr<stream_set>& streams, task_list& needs) {
  std::vector<migration> migrations;
  try {
    const storage_locks locks(requirements, needs.get_allocator().resource());
    for (const requirement& need : requirements) need.memory->bring(need, *user, streams, migrations);
    for (const requirement& need : requirements) need.memory->add_conflicts(need, needs);
    for (const requirement& need : requirements) need.memory->record(need, user);
    if (active_checker != nullptr) [[unlikely]]
      for (const requirement& need : requirements)
        active_checker->use_buffer(user.get(), need.memory, need.range.begin, need.range.end, need.writes);
  } catch (...) {
    start(migrations);
    throw;
  }
  if (const std::exception_ptr refusal = start(migrations)) {
    // The task has taken the place of earlier users in the buffers' histories, so it may not end before them.
    schedule({user, needs, host_call{[] {}}, nullptr});
    std::rethrow_exception(refusal);
  }
}

host_access::host_access(const requirement& need) {
  std::array<std::byte, 256> room;
  std::pmr::monotonic_buffer_resource arena(room.data(), room.size());
  task_list needs(&arena);
  if (active_checker != nullptr) active_checker->request_access(m_task.get());
  acquire({&need, 1}, m_task, nullptr, needs);
  try {
    std::exception_ptr failure;
    for (const task_ptr& earlier : needs)
      if (auto error = earlier->wait(); error && !failure) failure = std::move(error);
    if (active_checker != nullptr) active_checker->grant_access(m_task.get());
    if (const auto errors = need.memory->errors()) errors->throw_unhandled();
    if (failure) std::rethrow_exception(failure);
    need.memory->throw_if_lost();
  } catch (...) {
    complete(m_task);
    throw;
  }
}

host_access::~host_access() {
  if (active_checker != nullptr) active_checker->end_access(m_task.get());
  complete(m_task);
}

} // namespace falx::detail
