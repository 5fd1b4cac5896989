// Heat spreads over a plate that MPI processes share by rows. Rank 0 checks the result and writes it as a picture.
//
//   mpirun -n 4 heat [PICTURE.ppm]

#include <dr/mp.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <vector>

namespace mp = dr::mp;

constexpr std::size_t width = 384;
constexpr std::size_t height = 256;
constexpr int steps = 400;

/// The initial state: a ring and a disc at temperature 1, on a plate at 0.
float initial_heat(std::size_t cell) {
  const sycl::float2 point(cell % width, cell / width);
  const float from_ring = sycl::fabs(sycl::distance(point, sycl::float2(140, 128)) - 60);
  return from_ring < 14 || sycl::distance(point, sycl::float2(280, 110)) < 32 ? 1 : 0;
}

/// Maps a temperature to a colour, from black through red and yellow to white.
bool write_picture(const char* path, const std::vector<float>& plate) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << width << ' ' << height << "\n255\n";
  for (const float heat : plate)
    for (const float channel : {0.0F, 1.0F, 2.0F})
      file.put(static_cast<char>(std::lround(255 * std::clamp(3 * heat - channel, 0.0F, 1.0F))));
  return file.flush().good();
}

int main(int argc, char** argv) {
  mp::init();

  // Each rank holds whole rows, and a copy of the row above and of the row below.
  const auto rows = mp::distribution().halo(width).granularity(width);
  mp::distributed_vector<float> now(width * height, rows), next(width * height, rows);
  mp::transform(mp::views::iota(std::size_t{0}, now.size()), now.begin(),
                [](std::size_t cell) { return initial_heat(cell); });
  const float heat_before = mp::reduce(now);

  for (int step = 0; step != steps; ++step) {
    now.halo().exchange();
    // A window runs from the cell above to the cell below.
    mp::transform(mp::views::sliding(now, 2 * width + 1), next.begin() + width, [](auto cells) {
      return 0.2F * (cells[0] + cells[width - 1] + cells[width] + cells[width + 1] + cells[2 * width]);
    });
    std::swap(now, next);
  }

  std::vector<float> plate(mp::rank() == 0 ? now.size() : 0);
  mp::copy(0, now, plate.begin());
  if (mp::rank() != 0) return 0;

  // The heat has not reached the edge yet, so the total must be unchanged, and the peak must have fallen.
  const double heat_after = std::accumulate(plate.begin(), plate.end(), 0.0);
  const float hottest = *std::max_element(plate.begin(), plate.end());
  const bool correct = std::fabs(heat_after / heat_before - 1) < 1e-3 && hottest < 0.99F;
  const char* path = argc > 1 ? argv[1] : "heat.ppm";
  if (!write_picture(path, plate)) return std::perror(path), 1;
  std::printf("%zu ranks, the first on %s: heat %.1f became %.1f, which is %s. Wrote %s\n", mp::nprocs(),
              mp::sycl_queue().get_device().get_info<sycl::info::device::name>().c_str(), heat_before, heat_after,
              correct ? "correct" : "WRONG", path);
  return correct ? 0 : 1;
}
