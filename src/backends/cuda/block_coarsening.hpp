#pragma once

// Block coarsening: each block of a smaller grid does the work of several, one after another. An H200 takes 0.6 ns to
// start a block, which is the whole time of a large grid whose threads do little. Pure functions.

#include "backends/cuda/grid.hpp"
#include "image/patch_site.hpp"

#include <string>
#include <string_view>

namespace falx::backends::cuda {

/// How many blocks' work each should do. It is 1 for a grid that would then no longer fill the GPU.
unsigned coarsening_factor(const grid& shape, unsigned multiprocessors);

/// The grid with which coarsened code does the work of that one. Any factor is correct.
grid coarsened(grid shape, unsigned factor);

/// What coarsened code has at a site of kind `block_start`, `block_index` or `block_end`, in the entry point `symbol`.
std::string block_loop_text(image::patch_kind kind, std::string_view symbol);

} // namespace falx::backends::cuda
