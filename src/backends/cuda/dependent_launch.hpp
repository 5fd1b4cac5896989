#pragma once

// Programmatic dependent launch. From compute capability 9.0, a kernel can start while the previous one on its stream
// is still ending, provided that it runs a grid dependency wait before it touches that kernel's results. This takes
// about a microsecond off the gap between the two.

#include "backends/cuda/driver.hpp"
#include "backends/cuda/grid.hpp"
#include "selection/machine.hpp"

#include <span>
#include <string>

namespace falx::backends::cuda {

/// The part that a kernel's code takes in programmatic dependent launch.
enum class dependent_launch : std::uint8_t {
  none,
  /// It has the wait, so it may start early.
  waits,
  /// It also has a trigger: in a small grid, it lets the next kernel start as soon as it has started itself.
  triggers,
};

/// Whether the device and its driver support it, and FALX_DISABLE leaves it on.
bool allows_dependent_launch(const selection::device_description& device);

/// The least that a module must declare to hold the instructions below.
inline constexpr std::uint32_t dependent_launch_level = 90;
inline constexpr std::uint32_t dependent_launch_isa_version = 78;

inline constexpr const char* wait_instruction = "griddepcontrol.wait;";
/// PTX that triggers the next kernel's launch, if this kernel's grid is small for a GPU of that size.
std::string trigger_instructions(unsigned multiprocessors);

/// One grid of one version of a kernel.
struct grid_launch {
  CUfunction function = nullptr;
  dependent_launch dependence = dependent_launch::none;
  grid shape{};
  unsigned local_bytes = 0;
  std::span<const std::byte> arguments;
  /// All its blocks run at once. It never starts early, since it may need the whole GPU.
  bool is_cooperative = false;
  /// Unless these are null, the launch overlaps no other, and they are recorded just before and after it.
  CUevent start = nullptr;
  CUevent end = nullptr;

  /// The addresses of the entry point's parameters.
  std::array<void*, 2> parameters() const {
    return {const_cast<std::byte*>(arguments.data()), const_cast<image::ptx_geometry*>(&shape.geometry)};
  }
};

/// Launches kernels on one stream, and decides which of them may start early.
class launcher {
public:
  launcher(CUstream stream, const selection::device_description& device);
  launcher(const launcher&) = delete;
  virtual ~launcher() = default;

  /// The context must be current.
  virtual void launch(const grid_launch& request);
  /// Keeps the next kernel from starting early, because what precedes it is not the last one launched here.
  void break_chain();
  /// How many kernels have been allowed to start early.
  std::uint64_t early_count() const { return m_early_count; }

protected:
  /// Whether the launch would let the next kernel start as soon as it has started itself.
  bool triggers_next(const grid_launch& request) const {
    return request.dependence == dependent_launch::triggers && request.shape.block_count() <= m_small_grid;
  }

  CUstream m_stream;

private:
  void start_grid(const grid_launch& request, bool early);

  std::uint64_t m_small_grid;
  /// How many of the latest kernels, in a row, have triggered the next one's launch.
  unsigned m_chain_length = 0;
  std::uint64_t m_early_count = 0;
};

} // namespace falx::backends::cuda
