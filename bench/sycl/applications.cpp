// Whole applications on a default queue, which is out of order. harness/application_problems.hpp says what each
// computes.

#include "../harness/application_problems.hpp"

#include "../harness/sycl_session.hpp"

using bench::cell_range;
using bench::gas_grid;

static double dot(sycl::queue& q, const double* a, const double* b, int n, double* sum) {
  *sum = 0;
  q.parallel_for(sycl::range<1>(n), sycl::reduction(sum, sycl::plus<>()), [=](sycl::id<1> i, auto& total) {
     total += a[i] * b[i];
   }).wait();
  return *sum;
}

static void solve(sycl::queue& q, const bench::linear_system& a) {
  const sycl::range<1> rows(a.rows);
  auto* const sum = sycl::malloc_shared<double>(1, q);
  q.parallel_for(rows, [=](sycl::id<1> i) {
     a.x[i] = 0;
     a.r[i] = a.b[i];
     a.p[i] = a.z[i] = a.b[i] / a.diagonal[i];
   }).wait();
  double rz = dot(q, a.r, a.z, a.rows, sum);
  const double goal = rz * bench::solver_tolerance;
  for (int iteration = 0; iteration < bench::most_iterations && rz > goal; ++iteration) {
    q.parallel_for(rows, [=](int i) { a.q[i] = bench::row_product(a, a.p, i); }).wait();
    const double alpha = rz / dot(q, a.p, a.q, a.rows, sum);
    q.parallel_for(rows, [=](sycl::id<1> i) { a.x[i] += alpha * a.p[i]; }).wait();
    q.parallel_for(rows, [=](sycl::id<1> i) { a.r[i] -= alpha * a.q[i]; }).wait();
    q.parallel_for(rows, [=](sycl::id<1> i) { a.z[i] = a.r[i] / a.diagonal[i]; }).wait();
    const double next = dot(q, a.r, a.z, a.rows, sum);
    const double beta = next / std::exchange(rz, next);
    q.parallel_for(rows, [=](sycl::id<1> i) { a.p[i] = a.z[i] + beta * a.p[i]; }).wait();
  }
  sycl::free(sum, q);
}

template <typename F> static void for_cells(sycl::queue& q, cell_range cells, const F& visit) {
  q.parallel_for(sycl::range<2>(cells.height, cells.width),
                 [=](sycl::id<2> i) { visit(cells.y + static_cast<int>(i[0]), cells.x + static_cast<int>(i[1])); });
  q.wait();
}

template <int Axis> static void sweep(sycl::queue& q, const gas_grid& g, double time_step) {
  const cell_range wall{0, 0, gas_grid::halo, g.cells};
  for_cells(q, wall, [=](int depth, int along) { bench::reflect<Axis, false>(g, along, depth); });
  for_cells(q, wall, [=](int depth, int along) { bench::reflect<Axis, true>(g, along, depth); });
  for_cells(q, cell_range::widened<Axis>(g, 2, 2), [=](int y, int x) { bench::store_primitives(g, g.at(y, x)); });
  for_cells(q, cell_range::widened<Axis>(g, 1, 1), [=](int y, int x) { bench::store_slopes<Axis>(g, g.at(y, x)); });
  for_cells(q, cell_range::widened<Axis>(g, 0, 1), [=](int y, int x) { bench::store_fluxes<Axis>(g, g.at(y, x)); });
  for_cells(q, cell_range::widened<Axis>(g, 0, 0),
            [=](int y, int x) { bench::advance<Axis>(g, g.at(y, x), time_step); });
}

static bench::gas_totals simulate(sycl::queue& q, const gas_grid& g) {
  const sycl::range<2> box(g.cells, g.cells);
  const sycl::property::reduction::initialize_to_identity afresh;
  auto* const fastest = sycl::malloc_shared<double>(1, q);
  auto* const sums = sycl::malloc_shared<bench::gas_totals>(1, q);
  bench::gas_totals totals{};
  for_cells(q, {0, 0, g.cells, g.cells}, [=](int y, int x) { bench::start_gas(g, y, x); });
  for (int step = 0; step < bench::gas_steps; ++step) {
    q.parallel_for(box, sycl::reduction(fastest, sycl::maximum<>(), afresh), [=](sycl::id<2> i, auto& most) {
       most.combine(bench::signal_speed(g, g.at(static_cast<int>(i[0]), static_cast<int>(i[1]))));
     }).wait();
    const double time_step = bench::courant_number / *fastest;
    sweep<0>(q, g, time_step);
    sweep<1>(q, g, time_step);
    q.parallel_for(box, sycl::reduction(&sums->mass, sycl::plus<>(), afresh),
                   sycl::reduction(&sums->energy, sycl::plus<>(), afresh),
                   [=](sycl::id<2> i, auto& mass, auto& energy) {
                     const int cell = g.at(static_cast<int>(i[0]), static_cast<int>(i[1]));
                     mass += g.state.parts[0][cell];
                     energy += g.state.parts[3][cell];
                   })
        .wait();
    totals = *sums;
  }
  sycl::free(fastest, q);
  sycl::free(sums, q);
  return totals;
}

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  sycl::queue q;
  bench::solver_small(s, [&](const bench::linear_system& a) { solve(q, a); });
  bench::solver_large(s, [&](const bench::linear_system& a) { solve(q, a); });
  bench::hydrodynamics_small(s, [&](const gas_grid& g) { return simulate(q, g); });
  bench::hydrodynamics_large(s, [&](const gas_grid& g) { return simulate(q, g); });
}
