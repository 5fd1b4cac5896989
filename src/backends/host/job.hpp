#pragma once

#include "backends/host/command.hpp"
#include "backends/host/waiting.hpp"

#include <optional>
#include <vector>

namespace falx::backends::host {

/// A command that is shorter than this runs on one thread, since sharing it costs as much: a dozen cache misses.
inline constexpr nanoseconds small_command{3000};

/// Returns how long the command should take if it is small enough to run on one thread, and otherwise 0.
float expected_if_small(const command& work, unsigned slots);

/// Runs a command on the calling thread for as long as that is quicker than sharing it would be.
/// Returns how many of its units are done.
std::uint64_t run_while_small(const command& work, unsigned slots, std::byte* scratch);

/// Shares one command at a time among threads, by work stealing. Each slot has the same share of a range from launch to
/// launch, so that it finds the data in its cache; a thread that has finished its own takes from its neighbours'.
class job {
public:
  explicit job(unsigned slots) : shares_(slots) {}

  /// Offers the units from `first` on. The caller has joined.
  void open(const command& work, std::uint64_t number, std::uint64_t first);
  bool is_open() const { return (entry_.load() & open_bit) != 0; }
  /// Joins a command that is open and numbered below `limit`, and returns its number.
  std::optional<std::uint64_t> join(std::uint64_t limit);

  // Only a thread that has joined may call the next four.
  unsigned share_count() const { return share_count_; }
  /// Returns when no unit is left to start. The thread that opened the job also times it.
  void work(unsigned slot, std::byte* scratch, bool opener);
  /// Drops every unit that has not started.
  void abandon();
  /// Returns true to the last thread that leaves, which can then see the effects of every unit.
  bool leave();

  /// Closes the job in the child of a fork.
  void reset() { entry_ = 0; }

private:
  static constexpr std::uint64_t open_bit = 1 << 15;
  static constexpr std::uint64_t member_mask = open_bit - 1;
  static constexpr int number_shift = 16;

  struct alignas(cache_line) share {
    std::atomic<std::uint64_t> next{0};
    std::uint64_t end = 0;
  };

  std::uint64_t drain(share& from, std::byte* scratch) const;

  /// The command's number, whether it is open, and how many threads have joined. Opening releases the members below,
  /// and joining acquires them. Leaving does both, so the shares' counters need no order of their own.
  alignas(cache_line) std::atomic<std::uint64_t> entry_{0};
  clock::time_point started_;
  alignas(cache_line) const command* work_ = nullptr;
  std::uint64_t chunk_ = 0;
  unsigned share_count_ = 0;
  std::vector<share> shares_;
};

} // namespace falx::backends::host
