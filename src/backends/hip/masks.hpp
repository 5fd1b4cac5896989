#pragma once

// The variables by which ROCm hides GPUs. ROCm applies them, and Falx only reports and interprets them.

#include "selection/machine.hpp"

#include <functional>

namespace falx::backends::hip {

/// ROCR_VISIBLE_DEVICES picks from all of the machine's GPUs. HIP_VISIBLE_DEVICES, or CUDA_VISIBLE_DEVICES where that
/// is unset, then picks from those, by their new numbers. Each ends at its first entry that names no GPU.
class masks {
public:
  using environment = std::function<const char*(const char*)>;

  explicit masks(const environment& variables);

  /// Those that count, and HSA_OVERRIDE_GFX_VERSION, as "NAME=value".
  const std::vector<std::string>& in_force() const { return m_in_force; }
  bool any() const { return m_outer || m_inner; }
  /// Whether one is empty, or starts with a usual word for "none".
  bool ask_for_none() const;
  /// What names the GPU with this ordinal in ROCR_VISIBLE_DEVICES, in a process that has no other mask.
  std::string entry_for(std::size_t ordinal) const;
  /// Says which entry named no GPU, if HIP shows fewer than were asked for.
  std::optional<selection::driver_problem> shortfall(std::size_t shown) const;

private:
  struct mask {
    std::string name;
    std::vector<std::string> entries;
  };

  std::optional<mask> read(const environment& variables, const char* name);

  std::vector<std::string> m_in_force;
  std::optional<mask> m_outer;
  std::optional<mask> m_inner;
};

} // namespace falx::backends::hip
