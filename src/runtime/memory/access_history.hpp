#pragma once

// The commands that use one buffer, kept so that an access costs little however many sub-buffers and commands have come
// before it. No command is made to follow one that it need not follow.
//
// - A list of commands that are all followed together is condensed: to the last in each stream, and a join of those
// that
//   are held.
// - A read across many parts is remembered as a whole, so the next like it looks only at what was written since.

#include "runtime/memory/access_map.hpp"
#include "runtime/scheduler/command.hpp"

namespace falx::detail {

/// One thread at a time may use it.
class access_history {
public:
  using map = access_map<command_ptr>;

  explicit access_history(std::size_t bytes) : m_bytes(bytes), m_map(bytes) {}

  /// Calls `bring` with each part of the range that has contents, but not at `place`.
  template <typename Bring> void for_each_missing(byte_range range, unsigned place, Bring bring) {
    const wide_read* known = find(range, place);
    for (const byte_range piece : known != nullptr ? std::span(known->written) : std::span(&std::as_const(range), 1))
      for (map::part& part : m_map.parts_of(piece))
        if (!part.copies.empty() && part.copy_at(place) == nullptr) bring(part);
  }

  /// Adds what a read must follow. No part of the range is missing at `place`.
  void add_read_conflicts(byte_range range, unsigned place, command_list& needs);
  void add_write_conflicts(byte_range range, command_list& needs);

  void add_reader(byte_range range, unsigned place, const command_ptr& reader);
  void add_writer(byte_range range, unsigned place, const command_ptr& writer);

  /// The commands that have yet to finish with the buffer, as far as is known.
  std::vector<command_ptr> users();

private:
  /// The reads of one range at one place. Its parts do not list these readers.
  struct wide_read {
    byte_range range;
    unsigned place;
    /// The pieces of the range whose producers are not yet in `producers`, and which may be missing at the place.
    std::vector<byte_range> written;
    pruned_list<command_ptr> producers;
    pruned_list<command_ptr> readers;
  };

  wide_read* find(byte_range range, unsigned place);
  bool stays_wide(byte_range range);
  wide_read& remember(byte_range range, unsigned place);
  void add_to(pruned_list<command_ptr>& list, const command_ptr& added);
  void condense(std::vector<command_ptr>& commands);

  const std::size_t m_bytes;
  map m_map;
  std::vector<wide_read> m_wide_reads;
  /// The commands that joins stand for. A join ends a little after they do, so `users` gives these in its place.
  pruned_list<command_ptr> m_joined;
};

} // namespace falx::detail
