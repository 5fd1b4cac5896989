#include "journal.hpp"

#include "support/false_sharing.hpp"

#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

namespace stand_in_cuda {
namespace {

using clock = std::chrono::steady_clock;

// The times put different threads' entries in order, which a shared counter would do only at the cost of contention.
struct call_entry {
  clock::time_point time;
  std::string_view name;
  std::optional<int> argument;
};

struct launch_entry {
  clock::time_point time;
  launch shape;
  std::string_view symbol;
  std::string_view ptx;
};

struct alignas(falx::support::false_sharing_bytes) journal {
  std::mutex mutex;
  std::vector<call_entry> calls;
  std::vector<launch_entry> launches;
  std::atomic<std::uint64_t> launch_count = 0;
};

struct journal_list {
  std::mutex mutex;
  std::deque<journal> by_thread;
};

/// Never destroyed, because the driver is called while the process exits.
journal_list& journals() {
  static auto* const all = new journal_list;
  return *all;
}

journal& own_journal() {
  thread_local journal* const own = [] {
    const std::scoped_lock lock(journals().mutex);
    return &journals().by_thread.emplace_back();
  }();
  return *own;
}

template <typename Entry> void note(std::vector<Entry> journal::* list, std::size_t limit, Entry entry) {
  journal& own = own_journal();
  const std::scoped_lock lock(own.mutex);
  if ((own.*list).size() == limit) (own.*list).clear();
  (own.*list).push_back(std::move(entry));
}

template <typename Entry> std::multimap<clock::time_point, Entry> take(std::vector<Entry> journal::* list) {
  std::multimap<clock::time_point, Entry> merged;
  const std::scoped_lock lock(journals().mutex);
  for (journal& each : journals().by_thread) {
    const std::scoped_lock own_lock(each.mutex);
    for (const Entry& entry : each.*list) merged.emplace(entry.time, entry);
    (each.*list).clear();
  }
  return merged;
}

} // namespace

void note_call(std::string_view name) { note(&journal::calls, 100'000, {clock::now(), name}); }

void note_launch(const launch& shape, std::string_view symbol, std::string_view ptx) {
  note(&journal::launches, 1000, {clock::now(), shape, symbol, ptx});
  ++own_journal().launch_count;
}

void note_argument(int value) {
  journal& own = own_journal();
  const std::scoped_lock lock(own.mutex);
  if (!own.calls.empty()) own.calls.back().argument = value;
}

std::vector<std::string> take_calls() {
  std::vector<std::string> names;
  for (const auto& [time, call] : take(&journal::calls))
    names.push_back(std::string(call.name) + (call.argument ? " " + std::to_string(*call.argument) : ""));
  return names;
}

std::uint64_t launch_count() {
  std::uint64_t count = 0;
  const std::scoped_lock lock(journals().mutex);
  for (const journal& each : journals().by_thread) count += each.launch_count;
  return count;
}

std::vector<launch> take_launches() {
  std::vector<launch> launches;
  for (const auto& [time, entry] : take(&journal::launches)) {
    launch& full = launches.emplace_back(entry.shape);
    full.symbol = entry.symbol;
    full.ptx = entry.ptx;
  }
  return launches;
}

} // namespace stand_in_cuda
