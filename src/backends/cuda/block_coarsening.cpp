#include "backends/cuda/block_coarsening.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::backends::cuda {
namespace {

/// The most that one multiprocessor holds.
constexpr std::uint64_t resident_blocks = 32;

// A wave is as many blocks as run at once. Beyond the smallest factor, enough are left to even out the load.
constexpr std::uint64_t smallest_factor = 4;
constexpr std::uint64_t largest_factor = 16;
constexpr std::uint64_t waves_left = 8;

} // namespace

unsigned coarsening_factor(const grid& shape, unsigned multiprocessors) {
  // Small grids come often, and need no division.
  if (shape.blocks[0] < smallest_factor || shape.block_count() < smallest_factor * multiprocessors) return 1;
  const std::uint64_t wave = multiprocessors * std::min(resident_blocks, resident_threads / shape.threads_per_block());
  const std::uint64_t waves = shape.block_count() / wave;
  if (waves < smallest_factor) return 1;
  return std::clamp(std::min<std::uint64_t>(waves / waves_left, shape.blocks[0]), smallest_factor, largest_factor);
}

grid coarsened(grid shape, unsigned factor) {
  shape.geometry.wide_blocks = shape.blocks[0];
  shape.blocks[0] = divide_up(shape.blocks[0], factor);
  return shape;
}

std::string block_loop_text(image::patch_kind kind, std::string_view symbol) {
  if (kind == image::patch_kind::block_index) return "%falx_block";
  if (kind == image::patch_kind::block_start)
    return R"(.reg .b32 %falx_block; mov.u32 %falx_block, %ctaid.x; $falx_next_block: .pragma "nounroll";)";
  // Both terms of the sum are below 2^31, so it cannot wrap.
  return fmt::format("{{ .reg .b32 %step, %blocks; .reg .pred %more; mov.u32 %step, %nctaid.x; "
                     "add.u32 %falx_block, %falx_block, %step; ld.param.u32 %blocks, [{}_param_1+{}]; "
                     "setp.lt.u32 %more, %falx_block, %blocks; @%more bra $falx_next_block; }} ret;",
                     symbol, offsetof(image::ptx_geometry, wide_blocks));
}

} // namespace falx::backends::cuda
