#pragma once

// Finds the fastest of a kernel's versions by timing a few of the program's own launches. The versions give the same
// results, so a wrong choice costs only time.

#include "backends/cuda/context.hpp"

#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace falx::backends::cuda {

/// The versions that can run one combination of arguments.
enum class version_kind : std::uint8_t { specialised, refined, coarsened };

struct timing {
  version_kind version;
  float microseconds;
};

/// The version with the shortest time, if that is clearly shorter than the favourite's. The shortest time of each
/// counts, since other work and a first use can only add to it.
version_kind fastest(version_kind favourite, std::span<const timing> timings, bool may_coarsen);

/// Any thread may call any member, with the context current.
class trial {
public:
  /// The first entrant is the favourite, which runs until the trial is decided. Only launches of that many blocks are
  /// timed, so that they are alike.
  trial(std::vector<version_kind> entrants, std::uint64_t blocks);

  /// A launch to time. No other is given out while it lives.
  struct turn {
    version_kind version;
    CUevent start;
    CUevent end;
    std::unique_lock<std::mutex> lock;
  };

  /// It takes no lock.
  version_kind winner(bool may_coarsen) const { return m_winners[may_coarsen].load(std::memory_order_relaxed); }
  bool wants(std::uint64_t blocks) const {
    return m_turns_left.load(std::memory_order_relaxed) != 0 && blocks == m_blocks;
  }
  std::optional<turn> take_turn();
  /// Notes that both events have been recorded. Returns whether that was the last turn.
  bool end_turn(turn taken);
  /// After the last turn, decides the trial if its launches have ended. Returns whether it is over. It never waits.
  bool try_decide() noexcept;

private:
  struct timed_launch {
    version_kind version;
    owned_event start;
    owned_event end;
  };

  const std::vector<version_kind> m_entrants;
  const std::uint64_t m_blocks;
  std::array<std::atomic<version_kind>, 2> m_winners; ///< For launches that may not be coarsened, and that may.
  std::atomic<std::size_t> m_turns_left;
  std::mutex m_mutex;
  std::vector<timed_launch> m_launches; ///< Those that have had their turns, and perhaps one whose turn failed.
};

} // namespace falx::backends::cuda
