#pragma once

// Decides from a kernel's launches which values of its arguments deserve a version of their own. It knows no driver.

#include "backends/cuda/launch_constants.hpp"

namespace falx::backends::cuda {

/// Remembers the last few combinations of values. One that keeps coming back is chosen whole, which serves a program
/// that repeats a launch or cycles through a few. If new combinations keep coming, the values that they share are
/// chosen, which serves a program that counts its steps in one argument.
class argument_history {
public:
  /// Notes a launch that no version suits, and returns the values to compile one for, if it is time to. It returns
  /// nothing for a launch that an earlier result matches. `evidence` is how many launches must agree.
  std::optional<launch_constants> note(std::span<const image::launch_value> candidates, const launch_inputs& launch,
                                       unsigned evidence);

  /// Whether many launches in a row have led to nothing. Most of the coming ones then need not be noted.
  bool is_fruitless() const { return m_fruitless_launches >= many_launches; }

private:
  static constexpr std::size_t remembered = 8;
  static constexpr unsigned many_launches = 256;

  struct combination {
    launch_constants values;
    unsigned launches;
  };

  std::optional<launch_constants> note_new(launch_constants values, unsigned evidence);

  std::vector<combination> m_recent; ///< The oldest comes first.
  std::vector<launch_constants> m_chosen;
  /// What the latest new combinations have in common, and how many they are.
  launch_constants m_common;
  unsigned m_sharing = 0;
  unsigned m_fruitless_launches = 0;
};

} // namespace falx::backends::cuda
