#pragma once

// The memory behind a buffer and its sub-buffers: a copy on the host and on each device that has needed one, and the
// record of who uses which. An address, once given out, stays valid for as long as the storage lives.

#include "runtime/device_state.hpp"
#include "runtime/memory/access_history.hpp"

#include <sycl/detail/buffer_view.hpp>

namespace falx::detail {

class storage;

/// One use of a buffer by a command.
struct requirement {
  storage* memory;
  byte_range range;
  /// Null for the host.
  device_state* device;
  /// Whether the old contents are needed.
  bool reads;
  bool writes;
};

/// A copy between two places that a requirement made necessary.
struct migration {
  command_ptr target;
  command_ptr after;
  copy_work copy;
  std::shared_ptr<stream_set> streams;
  std::weak_ptr<storage> memory;
};

class storage : public std::enable_shared_from_this<storage> {
public:
  /// Its memory is freed once the last reference is gone and the last command has finished. That may block on running
  /// work, but never on what the user holds up.
  static std::shared_ptr<storage> make(std::size_t bytes, std::size_t alignment, host_data initial,
                                       std::unique_ptr<host_allocator> allocator, bool must_use_initial);

  /// Allocates on first use. Null `device` means the host, whose memory the host device shares.
  char* address_on(device_state* device);
  /// For a constructor: the host's copy, taken as current.
  char* initialise_on_host();

  /// While the user's memory is due to get the final contents, the host's copy may be that memory.
  void set_returns_to_initial(bool returns);
  const host_data& initial() const { return m_initial; }
  bool was_written();
  /// The commands that have yet to finish with it, as far as is known.
  std::vector<command_ptr> users();
  /// Those of the last queue to use it; null if none has.
  std::shared_ptr<error_sink> errors();
  /// A migration failed, so the contents are unknown: every later use throws.
  void set_lost(const std::exception_ptr& cause);
  void throw_if_lost();

  // The three steps of an access, in order. The caller holds `mutex` throughout.
  void bring(const requirement& need, const command& user, const std::shared_ptr<stream_set>& streams,
             std::vector<migration>& started);
  void add_conflicts(const requirement& need, command_list& needs);
  void record(const requirement& need, const command_ptr& user);

  std::mutex mutex;

private:
  using map = access_history::map;
  static constexpr unsigned initial_place = 0;
  static constexpr unsigned host_place = 1;
  static constexpr unsigned first_device_place = 2;

  storage(std::size_t bytes, std::size_t alignment, host_data initial, std::unique_ptr<host_allocator> allocator,
          bool must_use_initial);
  ~storage();
  static void retire(storage* unused) noexcept;

  unsigned place_of(device_state* device);
  char* address_at(unsigned place);
  device_state* device_at(unsigned place) const;
  void allocate_host();
  map::copy best_source(const map::part& part, unsigned destination) const;
  void migrate(map::part& part, unsigned destination, const command& user, const std::shared_ptr<stream_set>& streams,
               std::vector<migration>& started);

  const std::size_t m_bytes;
  const std::size_t m_alignment;
  const host_data m_initial;
  const std::unique_ptr<host_allocator> m_allocator;
  const bool m_must_use_initial;
  bool m_returns_to_initial = true;
  bool m_written = false;
  char* m_host = nullptr;
  std::vector<pooled_memory> m_devices;
  access_history m_history;
  std::shared_ptr<error_sink> m_errors;
  std::exception_ptr m_lost;
};

/// Orders `user` among the other users of the buffers that it needs, and starts the copies that bring their contents to
/// it. What it must follow is added to `needs`. Unless this throws, other commands may depend on it from here on, so
/// the caller must schedule or complete it. `streams` is the user's, and null for the host.
void acquire(std::span<const requirement> requirements, const command_ptr& user,
             const std::shared_ptr<stream_set>& streams, command_list& needs);

/// The host's use of a range: its constructor waits for earlier commands, and later ones wait for its destructor.
class host_access {
public:
  /// Throws if the work that makes the contents failed.
  explicit host_access(const requirement& need);
  host_access(const host_access&) = delete;
  ~host_access();

private:
  command_ptr m_command = command::make(nullptr);
};

} // namespace falx::detail
