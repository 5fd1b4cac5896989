#include "application_problems.hpp"

#include "checking.hpp"

#include <algorithm>

namespace bench {
namespace {

template <typename T> T* share(session& s, const std::vector<T>& values) {
  T* memory = s.shared_array<T>(values.size());
  std::copy(values.begin(), values.end(), memory);
  return memory;
}

/// Each cell of a square exchanges heat with its four neighbours, and has a random heat capacity.
linear_system conduction(session& s, int side) {
  const int rows = side * side;
  const auto diagonal = random_values<double>(rows, 4.5, 6);
  std::vector<int> row_starts{0};
  std::vector<int> columns;
  std::vector<double> values;
  for (int row = 0; row < rows; ++row) {
    for (const int column : {row - side, row - 1, row, row + 1, row + side}) {
      if (column < 0 || column >= rows || std::abs(column % side - row % side) > 1) continue;
      columns.push_back(column);
      values.push_back(column == row ? diagonal[row] : -1);
    }
    row_starts.push_back(static_cast<int>(columns.size()));
  }
  linear_system a{rows, share(s, row_starts), share(s, columns), share(s, values), share(s, diagonal)};
  for (double** vector : {&a.b, &a.x, &a.r, &a.z, &a.p, &a.q}) *vector = s.shared_array<double>(rows);
  return a;
}

void solver(session& s, const char* name, int side, launch<const linear_system&> solve) {
  if (!s.wants(name)) return;
  const linear_system a = conduction(s, side);
  const auto solution = random_values<double>(a.rows, -1, 1, 2);
  for (int row = 0; row < a.rows; ++row) a.b[row] = row_product(a, solution.data(), row);
  const double time = s.time([&] { solve(a); });
  s.report(name, time, matches(s.download(a.x, a.rows), [&](int i) { return solution[i]; }, 1e-8));
}

gas_grid make_grid(session& s, int cells) {
  gas_grid g{cells};
  for (gas_field* field : {&g.state, &g.primitive, &g.slope, &g.flux})
    for (double*& part : field->parts) part = s.shared_array<double>(static_cast<std::size_t>(g.side()) * g.side());
  return g;
}

template <typename F> void for_cells(cell_range cells, const F& visit) {
  for (int y = cells.y; y < cells.y + cells.height; ++y)
    for (int x = cells.x; x < cells.x + cells.width; ++x) visit(y, x);
}

template <int Axis> void sweep_on_host(const gas_grid& g, double time_step) {
  for_cells({0, 0, g.cells, gas_grid::halo}, [&](int along, int depth) {
    reflect<Axis, false>(g, along, depth);
    reflect<Axis, true>(g, along, depth);
  });
  for_cells(cell_range::widened<Axis>(g, 2, 2), [&](int y, int x) { store_primitives(g, g.at(y, x)); });
  for_cells(cell_range::widened<Axis>(g, 1, 1), [&](int y, int x) { store_slopes<Axis>(g, g.at(y, x)); });
  for_cells(cell_range::widened<Axis>(g, 0, 1), [&](int y, int x) { store_fluxes<Axis>(g, g.at(y, x)); });
  for_cells(cell_range::widened<Axis>(g, 0, 0), [&](int y, int x) { advance<Axis>(g, g.at(y, x), time_step); });
}

/// Returns the totals at the start, which the walls must conserve, for a box of `cells` by `cells`.
gas_totals simulate_on_host(const gas_grid& g, int cells) {
  const cell_range box{0, 0, g.cells, g.cells};
  for_cells(box, [&](int y, int x) { start_gas(g, y, x); });
  const double still_cells = 1.0 * cells * cells - 1.0 * g.cells * g.cells;
  const int corner = g.at(g.cells - 1, g.cells - 1);
  gas_totals totals{still_cells * g.state.parts[0][corner], still_cells * g.state.parts[3][corner]};
  for_cells(box, [&](int y, int x) {
    totals.mass += g.state.parts[0][g.at(y, x)];
    totals.energy += g.state.parts[3][g.at(y, x)];
  });
  for (int step = 0; step < gas_steps; ++step) {
    double fastest = 0;
    for_cells(box, [&](int y, int x) { fastest = std::fmax(fastest, signal_speed(g, g.at(y, x))); });
    sweep_on_host<0>(g, courant_number / fastest);
    sweep_on_host<1>(g, courant_number / fastest);
  }
  return totals;
}

/// No wave gets further than this from the hot corner, so a small box is the reference for any larger one.
constexpr int reference_cells = 96;

void hydrodynamics(session& s, const char* name, int cells, simulation simulate) {
  if (!s.wants(name)) return;
  const gas_grid g = make_grid(s, cells);
  gas_totals totals{};
  const double time = s.time([&] { totals = simulate(g); });

  const gas_grid reference = make_grid(s, reference_cells);
  const gas_totals wanted = simulate_on_host(reference, cells);
  bool correct = std::abs(totals.mass / wanted.mass - 1) < 1e-9 && std::abs(totals.energy / wanted.energy - 1) < 1e-9;
  for (int part = 0; part < 4; ++part) {
    const auto values = s.download(g.state.parts[part], static_cast<std::size_t>(g.side()) * g.side());
    for_cells({0, 0, cells, cells}, [&](int y, int x) {
      const int same = reference.at(std::min(y, reference_cells - 1), std::min(x, reference_cells - 1));
      correct = correct && std::abs(values[g.at(y, x)] - reference.state.parts[part][same]) < 1e-9;
    });
  }
  s.report(name, time, correct);
}

} // namespace

void solver_small(session& s, launch<const linear_system&> solve) { solver(s, __func__, 128, solve); }
void solver_large(session& s, launch<const linear_system&> solve) { solver(s, __func__, s.size(512, 2048), solve); }

void hydrodynamics_small(session& s, simulation simulate) { hydrodynamics(s, __func__, 128, simulate); }
void hydrodynamics_large(session& s, simulation simulate) { hydrodynamics(s, __func__, s.size(512, 2048), simulate); }

} // namespace bench
