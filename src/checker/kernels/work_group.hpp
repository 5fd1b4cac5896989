#pragma once

// The state of a kernel that is running.

#include "checker/kernels/fiber.hpp"
#include "checker/order/commands.hpp"

namespace falx::checking {

struct work_group;

/// What a launch's work-groups share.
struct launch_state {
  const image::checked_kernel& code;
  const kernel_shape& shape;
  std::uint32_t agent;
  /// The parts of buffers that its accessors reach.
  std::vector<std::pair<address_range, allocation*>> windows;
  address_range arguments;
  std::size_t local_bytes;
  command_knowledge knowledge;
  /// The ids of the next work-group's first work-item, and that group's linear id.
  image::checked_item next_ids{};
  std::uint64_t next_group = 0;
  std::uint64_t group_count = 0;
  /// For each site that has run, its context in each epoch.
  std::vector<std::vector<std::uint32_t>> site_contexts;
};

struct work_item {
  enum class state : std::uint8_t { ready, waiting, paused, finished };

  /// A collective that it waits in.
  struct meeting {
    const image::checked_site* site;
    std::uint64_t value;
    std::uint32_t lane;
    std::uint32_t members;
    std::uint64_t result;
  };

  actor self;
  work_group* group = nullptr;
  /// Null until it starts, and once it has finished.
  fiber* stack = nullptr;
  state progress = state::finished;
  /// It pauses when this runs out, so that others can do what it may be waiting for.
  std::int32_t patience = 0;
  meeting met{};
  image::checked_item ids{};
};

struct work_group {
  launch_state* launch = nullptr;
  std::vector<work_item> items;
  /// The work-items that can run. The last runs first.
  std::vector<work_item*> ready;
  std::vector<work_item*> paused;
  std::size_t unfinished = 0;
  std::size_t at_barrier = 0;
  /// For each sub-group, the lanes that wait in one of its collectives.
  std::vector<std::uint32_t> waiting_lanes;
  allocation* local_memory = nullptr;
  std::unordered_map<std::uint64_t, vector_clock> releases;
};

/// The work-item that is running.
inline constinit work_item* current_item = nullptr;
/// Whether a kernel has made a plain write since this was last cleared.
inline constinit bool has_written = false;

/// Gives the group the launch's next work-group, with all its work-items ready.
void start_group(work_group& group, launch_state& launch);
/// Runs the group until it has finished, or until all its work-items that can run have paused.
void run_group(work_group& group);

/// Runs other work-items until this one is ready again.
void suspend(work_item& waiting);
/// Lets the others run, even those of other work-groups.
void pause(work_item& polling);

} // namespace falx::checking
