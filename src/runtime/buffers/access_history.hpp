#pragma once

// Records the tasks that use one buffer. It makes no task follow one that it need not follow. Two measures keep an
// access cheap, however many sub-buffers and tasks have come before it:
// - A list of tasks that are always followed together is condensed to the last task in each stream, and a join of those
//   that are held.
// - A read across many parts (a wide read) is remembered as a whole. The next read of that range then looks only at
//   what has been written since.

#include "runtime/decisions/access_map.hpp"
#include "runtime/streams/task.hpp"

namespace falx::detail {

/// One thread at a time may use it.
class access_history {
public:
  using map = access_map<task_ptr>;

  explicit access_history(std::size_t bytes) : m_bytes(bytes), m_map(bytes) {}

  /// Calls `bring` with each part of the range that has contents, but not at `place`.
  template <typename Bring> void for_each_missing(byte_range range, unsigned place, Bring bring) {
    const wide_read* known = find(range, place);
    for (const byte_range piece : known != nullptr ? std::span(known->written) : std::span(&std::as_const(range), 1))
      for (map::part& part : m_map.parts_of(piece))
        if (!part.copies.empty() && part.copy_at(place) == nullptr) bring(part);
  }

  /// Adds the tasks that a read must follow. No part of the range may be missing at `place`.
  void add_read_conflicts(byte_range range, unsigned place, task_list& needs);
  void add_write_conflicts(byte_range range, task_list& needs);

  void add_reader(byte_range range, unsigned place, const task_ptr& reader);
  void add_writer(byte_range range, unsigned place, const task_ptr& writer);

  /// Returns the tasks that use the buffer and are not known to have finished.
  std::vector<task_ptr> users();

private:
  /// The reads of one range at one place. Its parts do not list these readers.
  struct wide_read {
    byte_range range;
    unsigned place;
    /// The pieces of the range whose producers are not yet in `producers`, and which may be missing at the place.
    std::vector<byte_range> written;
    pruned_list<task_ptr> producers;
    pruned_list<task_ptr> readers;
  };

  wide_read* find(byte_range range, unsigned place);
  bool stays_wide(byte_range range);
  wide_read& remember(byte_range range, unsigned place);
  void add_to(pruned_list<task_ptr>& list, const task_ptr& added);
  void condense(std::vector<task_ptr>& commands);

  const std::size_t m_bytes;
  map m_map;
  std::vector<wide_read> m_wide_reads;
  /// The tasks that joins stand for. A join ends a little after they do, so `users` returns these in its place.
  pruned_list<task_ptr> m_joined;
};

} // namespace falx::detail
