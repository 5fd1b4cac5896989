#pragma once

// Whole applications, written as their users write them: many short kernels on shared memory, with a wait after each,
// and a host that reads the result of each reduction. The SYCL and CUDA versions share the arithmetic of one element,
// their inputs and their checks.

#include "problems.hpp"

#include <cmath>
#include <initializer_list>

#ifdef __CUDACC__
#define BENCH_ELEMENT __host__ __device__ inline
#else
#define BENCH_ELEMENT inline
#endif

namespace bench {

// A conjugate-gradient solver with a diagonal preconditioner, for one implicit step of heat conduction.

/// A sparse matrix in compressed rows, and the vectors of the iteration.
struct linear_system {
  int rows;
  int* row_starts;
  int* columns;
  double* values;
  double* diagonal;
  double* b;
  double* x;
  double* r;
  double* z;
  double* p;
  double* q;
};

/// A solver stops when `r . z` has fallen to this share of its first value, or after so many iterations.
constexpr double solver_tolerance = 1e-20;
constexpr int most_iterations = 200;

BENCH_ELEMENT double row_product(const linear_system& a, const double* vector, int row) {
  double sum = 0;
  for (int k = a.row_starts[row]; k < a.row_starts[row + 1]; ++k) sum += a.values[k] * vector[a.columns[k]];
  return sum;
}

/// These time one whole solve, from x = 0.
void solver_small(session&, launch<const linear_system&>);
void solver_large(session&, launch<const linear_system&>);

// Euler's equations for a gas in a square box, by finite volumes of second order, one direction at a time.

/// Four arrays with a value for each cell: density, momentum along x and y, and energy. Where they hold primitive
/// variables, these are density, velocity along x and y, and pressure.
struct gas_field {
  double* parts[4];
};

/// The grid has `cells` by `cells`, and a border of `halo` more on every side. The last index is x.
struct gas_grid {
  static constexpr int halo = 2;

  BENCH_ELEMENT int side() const { return cells + 2 * halo; }
  /// Takes coordinates that count from the first cell inside the box.
  BENCH_ELEMENT int at(int y, int x) const { return (y + halo) * side() + x + halo; }
  template <int Axis> BENCH_ELEMENT int stride() const { return Axis == 0 ? 1 : side(); }

  int cells;
  gas_field state, primitive, slope, flux;
};

struct gas_totals {
  double mass;
  double energy;
};

constexpr int gas_steps = 10;
constexpr double adiabatic_index = 1.4;
/// A time step, in cell widths, is this divided by the fastest signal's speed.
constexpr double courant_number = 0.4;

/// The gas is at rest, and is dense and hot in one corner.
BENCH_ELEMENT void start_gas(const gas_grid& g, int y, int x) {
  const bool hot = y < 24 && x < 40;
  const double values[] = {hot ? 1.0 : 0.2, 0, 0, hot ? 2.5 : 0.2};
  for (int part = 0; part < 4; ++part) g.state.parts[part][g.at(y, x)] = values[part];
}

/// Mirrors a cell at one wall into the halo.
template <int Axis, bool Upper> BENCH_ELEMENT void reflect(const gas_grid& g, int along, int depth) {
  const int inner = Upper ? g.cells - 1 - depth : depth;
  const int outer = Upper ? g.cells + depth : -1 - depth;
  const int from = Axis == 0 ? g.at(along, inner) : g.at(inner, along);
  const int to = Axis == 0 ? g.at(along, outer) : g.at(outer, along);
  for (int part = 0; part < 4; ++part)
    g.state.parts[part][to] = (part == 1 + Axis ? -1 : 1) * g.state.parts[part][from];
}

BENCH_ELEMENT void primitives_of(const gas_grid& g, int cell, double (&w)[4]) {
  w[0] = g.state.parts[0][cell];
  w[1] = g.state.parts[1][cell] / w[0];
  w[2] = g.state.parts[2][cell] / w[0];
  w[3] = (adiabatic_index - 1) * (g.state.parts[3][cell] - 0.5 * w[0] * (w[1] * w[1] + w[2] * w[2]));
}

BENCH_ELEMENT double sound_speed(const double (&w)[4]) { return std::sqrt(adiabatic_index * w[3] / w[0]); }

BENCH_ELEMENT double signal_speed(const gas_grid& g, int cell) {
  double w[4];
  primitives_of(g, cell, w);
  return std::fmax(std::fabs(w[1]), std::fabs(w[2])) + sound_speed(w);
}

BENCH_ELEMENT void store_primitives(const gas_grid& g, int cell) {
  double w[4];
  primitives_of(g, cell, w);
  for (int part = 0; part < 4; ++part) g.primitive.parts[part][cell] = w[part];
}

/// Limits each slope to the smaller of the two differences, and to 0 at an extremum.
template <int Axis> BENCH_ELEMENT void store_slopes(const gas_grid& g, int cell) {
  for (int part = 0; part < 4; ++part) {
    const double* w = g.primitive.parts[part];
    const double down = w[cell] - w[cell - g.stride<Axis>()];
    const double up = w[cell + g.stride<Axis>()] - w[cell];
    g.slope.parts[part][cell] = down * up <= 0 ? 0 : std::fabs(down) < std::fabs(up) ? down : up;
  }
}

/// Stores Rusanov's flux through the cell's lower face.
template <int Axis> BENCH_ELEMENT void store_fluxes(const gas_grid& g, int cell) {
  double mean[4] = {};
  double jump[4] = {};
  double fastest = 0;
  for (int side = 0; side < 2; ++side) {
    const int from = cell - side * g.stride<Axis>();
    double w[4];
    for (int part = 0; part < 4; ++part)
      w[part] = g.primitive.parts[part][from] + (side - 0.5) * g.slope.parts[part][from];
    const double speed = w[1 + Axis];
    const double u[] = {w[0], w[0] * w[1], w[0] * w[2],
                        w[3] / (adiabatic_index - 1) + 0.5 * w[0] * (w[1] * w[1] + w[2] * w[2])};
    for (int part = 0; part < 4; ++part) {
      mean[part] += 0.5 * (u[part] * speed + (part == 1 + Axis ? w[3] : part == 3 ? w[3] * speed : 0));
      jump[part] += (0.5 - side) * u[part];
    }
    fastest = std::fmax(fastest, std::fabs(speed) + sound_speed(w));
  }
  for (int part = 0; part < 4; ++part) g.flux.parts[part][cell] = mean[part] - fastest * jump[part];
}

template <int Axis> BENCH_ELEMENT void advance(const gas_grid& g, int cell, double time_step) {
  for (int part = 0; part < 4; ++part)
    g.state.parts[part][cell] += time_step * (g.flux.parts[part][cell] - g.flux.parts[part][cell + g.stride<Axis>()]);
}

/// The rectangle of cells that reaches `before` and `after` the box along one axis.
struct cell_range {
  template <int Axis> static cell_range widened(const gas_grid& g, int before, int after) {
    const int length = g.cells + before + after;
    return Axis == 0 ? cell_range{0, -before, g.cells, length} : cell_range{-before, 0, length, g.cells};
  }

  int y, x, height, width;
};

/// These time `gas_steps` steps from the start. The function returns the totals that it summed after the last.
using simulation = const std::function<gas_totals(const gas_grid&)>&;
void hydrodynamics_small(session&, simulation);
void hydrodynamics_large(session&, simulation);

} // namespace bench
