#include "backends/cuda/launch_bounds.hpp"

#include <fmt/format.h>

namespace falx::backends::cuda {
namespace {

/// A multiprocessor has enough registers to give this many threads the most that a thread can use.
constexpr unsigned unhindered_threads = 256;
constexpr unsigned warp = image::ptx_sub_group_size;

} // namespace

launch_bounds::launch_bounds(const grid& launch, unsigned multiprocessors) : m_block_size(launch.block_size) {
  const unsigned warps = (launch.threads_per_block() + warp - 1) / warp;
  m_sparse = launch.block_count() <= multiprocessors * std::max(1U, unhindered_threads / warp / warps);
}

std::string launch_bounds::size_directive(unsigned dimensions) const {
  // `.reqntid` also tells the driver which thread ids are always 0. With one dimension the kernel reads no such id, and
  // there it can make the driver keep fewer of a loop's loads in flight.
  const auto [x, y, z] = m_block_size;
  return fmt::format(".{} {}, {}, {}\n", dimensions > 1 ? "reqntid" : "maxntid", x, y, z);
}

std::string launch_bounds::occupancy_directive() const { return m_sparse ? ".minnctapersm 1\n" : ""; }

} // namespace falx::backends::cuda
