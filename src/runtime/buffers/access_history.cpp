#include "runtime/buffers/access_history.hpp"

#include "runtime/scheduler/scheduler.hpp"

namespace falx::detail {
namespace {

constexpr std::size_t many_parts = 16;
constexpr std::size_t most_wide_reads = 16;
/// Past this many parts, the driver is asked what has finished. If the program never waits, nothing else tells.
constexpr std::size_t most_unpolled_parts = 256;
/// Up to this many held tasks are not joined, because a task that follows a join has to wait on the host.
constexpr std::size_t most_held = 16;

/// A failed task stays in the history, since a host accessor throws its failure.
bool has_succeeded(const task_ptr& each) { return each->finished() && !each->failed(); }

auto adder_to(task_list& needs) {
  return [&needs](const task_ptr& earlier) {
    if (needs.empty() || needs.back() != earlier) needs.push_back(earlier);
  };
}

/// Drops the tasks that have succeeded, and those that a later one in the same stream implies. Returns how many of
/// the rest are in no stream; those come first.
std::size_t prune(std::vector<task_ptr>& tasks) {
  std::erase_if(tasks, has_succeeded);
  const auto issued =
      std::ranges::partition(tasks, [](const task_ptr& each) { return each->progress() != task::stage::issued; });
  const std::size_t others = tasks.size() - issued.size();
  std::ranges::sort(issued, std::greater(),
                    [](const task_ptr& each) { return std::pair(each->where, each->position); });
  tasks.erase(std::ranges::unique(issued, {}, &task::where).begin(), tasks.end());
  return others;
}

} // namespace

void access_history::add_read_conflicts(byte_range range, unsigned place, task_list& needs) {
  wide_read* known = find(range, place);
  if (known == nullptr && !stays_wide(range)) return m_map.conflicts(range, place, false, adder_to(needs));
  if (known == nullptr) known = &remember(range, place);
  // The output of a task that failed may have been overwritten, and then no longer matters.
  if (!known->written.empty() && std::ranges::any_of(known->producers.items, &task::failed)) {
    known->producers.clear();
    known->written.assign(1, range);
  }
  for (const byte_range piece : known->written)
    m_map.conflicts(piece, place, false, [&](const task_ptr& producer) { add_to(known->producers, producer); });
  known->written.clear();
  std::ranges::for_each(known->producers.items, adder_to(needs));
}

void access_history::add_write_conflicts(byte_range range, task_list& needs) {
  m_map.conflicts(range, 0, true, adder_to(needs));
  for (const wide_read& each : m_wide_reads)
    if (each.range.shared_with(range).size() != 0) std::ranges::for_each(each.readers.items, adder_to(needs));
}

void access_history::add_reader(byte_range range, unsigned place, const task_ptr& reader) {
  if (wide_read* known = find(range, place)) return add_to(known->readers, reader);
  for (map::part& part : m_map.parts_of(range)) add_to(part.readers, reader);
}

void access_history::add_writer(byte_range range, unsigned place, const task_ptr& writer) {
  m_map.add_writer(range, place, writer);
  if (range.size() == m_bytes) m_joined.clear();
  std::erase_if(m_wide_reads, [&](const wide_read& each) { return each.range.shared_with(range) == each.range; });
  for (wide_read& each : m_wide_reads) {
    const byte_range piece = each.range.shared_with(range);
    if (piece.size() == 0) continue;
    if (each.written.size() > m_map.part_count())
      each.written.assign(1, each.range);
    else
      each.written.push_back(piece);
  }
}

std::vector<task_ptr> access_history::users() {
  task_list all(m_joined.items.begin(), m_joined.items.end());
  add_write_conflicts({0, m_bytes}, all);
  std::vector<task_ptr> found;
  for (task_ptr& each : all)
    if (!each->is_join && !each->finished()) found.push_back(std::move(each));
  return found;
}

access_history::wide_read* access_history::find(byte_range range, unsigned place) {
  for (wide_read& each : m_wide_reads)
    if (each.range == range && each.place == place) return &each;
  return nullptr;
}

/// Whether the range has many parts, even after those that differed only in finished tasks are merged.
bool access_history::stays_wide(byte_range range) {
  const auto is_wide = [&] {
    return m_map.part_count() > many_parts && !std::views::drop(m_map.parts_of(range), many_parts).empty();
  };
  if (!is_wide()) return false;
  const bool polls = m_map.part_count() > most_unpolled_parts;
  for (map::part& part : m_map.parts_of(range)) {
    for (map::copy& held : part.copies)
      if (held.producer && (!polls || held.producer->poll()) && has_succeeded(held.producer)) held.producer = {};
    prune(part.readers.items);
  }
  m_map.merge_equal(range);
  return is_wide();
}

access_history::wide_read& access_history::remember(byte_range range, unsigned place) {
  if (m_wide_reads.size() == most_wide_reads) {
    wide_read& oldest = m_wide_reads.front();
    condense(oldest.readers.items);
    for (map::part& part : m_map.parts_of(oldest.range))
      for (const task_ptr& reader : oldest.readers.items) add_to(part.readers, reader);
    m_wide_reads.erase(m_wide_reads.begin());
  }
  return m_wide_reads.emplace_back(range, place, std::vector{range});
}

void access_history::add_to(pruned_list<task_ptr>& list, const task_ptr& added) {
  list.add(added, [this](std::vector<task_ptr>& tasks) { condense(tasks); });
}

void access_history::condense(std::vector<task_ptr>& tasks) {
  const task_span held(tasks.data(), prune(tasks));
  if (held.size() <= most_held) return;
  for (const task_ptr& each : held)
    m_joined.add(each, [](std::vector<task_ptr>& joined) { std::erase_if(joined, std::mem_fn(&task::finished)); });
  tasks.front() = join(held);
  tasks.erase(tasks.begin() + 1, tasks.begin() + std::ssize(held));
}

} // namespace falx::detail
