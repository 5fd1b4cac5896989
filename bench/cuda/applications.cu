// The twins of sycl/applications.cpp, with the same kernels and the same waits, on managed memory. Reductions are as
// CUDA programs have them: each block adds to a variable in device memory, which the host then copies.

#include "../harness/application_problems.hpp"
#include "../harness/cuda_session.cuh"

#include <algorithm>
#include <utility>

using bench::cell_range;
using bench::check;
using bench::gas_grid;
using bench::group;
using bench::linear_system;

/// The variables of the reductions.
static double* results;
/// Reductions launch at most this many blocks, which fill the GPU once.
static int resident_blocks;

static int blocks_for(int items, int size) { return (items + size - 1) / size; }

/// The result is in thread 0.
template <typename Op> __device__ double reduce_block(double value, Op op) {
  __shared__ double of_warps[group / 32];
  for (int distance = 16; distance > 0; distance /= 2) value = op(value, __shfl_down_sync(~0U, value, distance));
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int warp = 1; warp < group / 32; ++warp) value = op(value, of_warps[warp]);
  return value;
}

__device__ void add_block(double* total, double value) {
  value = reduce_block(value, [](double a, double b) { return a + b; });
  if (threadIdx.x == 0) atomicAdd(total, value);
}

/// Runs a reduction kernel, whose last parameter is its variables, and returns their values.
template <typename Result, typename Kernel, typename... Arguments>
Result reduce(Kernel kernel, int items, Arguments... arguments) {
  Result result{};
  check(cudaMemsetAsync(results, 0, sizeof result));
  kernel<<<std::min(blocks_for(items, group), resident_blocks), group>>>(arguments..., results);
  check(cudaMemcpy(&result, results, sizeof result, cudaMemcpyDeviceToHost));
  return result;
}

__global__ void dot(const double* a, const double* b, int n, double* total) {
  double sum = 0;
  for (int i = blockIdx.x * group + threadIdx.x; i < n; i += gridDim.x * group) sum += a[i] * b[i];
  add_block(total, sum);
}

template <typename F> __global__ void each_row(int rows, F visit) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < rows) visit(i);
}

template <typename F> void for_rows(int rows, F visit) {
  each_row<<<blocks_for(rows, group), group>>>(rows, visit);
  check(cudaDeviceSynchronize());
}

void solve(const linear_system& a) {
  for_rows(a.rows, [=] __device__(int i) {
    a.x[i] = 0;
    a.r[i] = a.b[i];
    a.p[i] = a.z[i] = a.b[i] / a.diagonal[i];
  });
  double rz = reduce<double>(dot, a.rows, a.r, a.z, a.rows);
  const double goal = rz * bench::solver_tolerance;
  for (int iteration = 0; iteration < bench::most_iterations && rz > goal; ++iteration) {
    for_rows(a.rows, [=] __device__(int i) { a.q[i] = bench::row_product(a, a.p, i); });
    const double alpha = rz / reduce<double>(dot, a.rows, a.p, a.q, a.rows);
    for_rows(a.rows, [=] __device__(int i) { a.x[i] += alpha * a.p[i]; });
    for_rows(a.rows, [=] __device__(int i) { a.r[i] -= alpha * a.q[i]; });
    for_rows(a.rows, [=] __device__(int i) { a.z[i] = a.r[i] / a.diagonal[i]; });
    const double next = reduce<double>(dot, a.rows, a.r, a.z, a.rows);
    const double beta = next / std::exchange(rz, next);
    for_rows(a.rows, [=] __device__(int i) { a.p[i] = a.z[i] + beta * a.p[i]; });
  }
}

template <typename F> __global__ void each_cell(cell_range cells, F visit) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cells.width && y < cells.height) visit(cells.y + y, cells.x + x);
}

template <typename F> void for_cells(cell_range cells, F visit) {
  each_cell<<<dim3(blocks_for(cells.width, 64), blocks_for(cells.height, 4)), dim3(64, 4)>>>(cells, visit);
  check(cudaDeviceSynchronize());
}

template <int Axis> void sweep(const gas_grid& g, double time_step) {
  const cell_range wall{0, 0, gas_grid::halo, g.cells};
  for_cells(wall, [=] __device__(int depth, int along) { bench::reflect<Axis, false>(g, along, depth); });
  for_cells(wall, [=] __device__(int depth, int along) { bench::reflect<Axis, true>(g, along, depth); });
  for_cells(cell_range::widened<Axis>(g, 2, 2),
            [=] __device__(int y, int x) { bench::store_primitives(g, g.at(y, x)); });
  for_cells(cell_range::widened<Axis>(g, 1, 1),
            [=] __device__(int y, int x) { bench::store_slopes<Axis>(g, g.at(y, x)); });
  for_cells(cell_range::widened<Axis>(g, 0, 1),
            [=] __device__(int y, int x) { bench::store_fluxes<Axis>(g, g.at(y, x)); });
  for_cells(cell_range::widened<Axis>(g, 0, 0),
            [=] __device__(int y, int x) { bench::advance<Axis>(g, g.at(y, x), time_step); });
}

/// Speeds are positive, so their bits have the same order as their values.
__global__ void fastest_signal(gas_grid g, double* fastest) {
  double most = 0;
  for (int i = blockIdx.x * group + threadIdx.x; i < g.cells * g.cells; i += gridDim.x * group)
    most = fmax(most, bench::signal_speed(g, g.at(i / g.cells, i % g.cells)));
  most = reduce_block(most, [](double a, double b) { return fmax(a, b); });
  if (threadIdx.x == 0) atomicMax(reinterpret_cast<long long*>(fastest), __double_as_longlong(most));
}

__global__ void sum_gas(gas_grid g, double* totals) {
  double mass = 0, energy = 0;
  for (int i = blockIdx.x * group + threadIdx.x; i < g.cells * g.cells; i += gridDim.x * group) {
    const int cell = g.at(i / g.cells, i % g.cells);
    mass += g.state.parts[0][cell];
    energy += g.state.parts[3][cell];
  }
  add_block(&totals[0], mass);
  add_block(&totals[1], energy);
}

bench::gas_totals simulate(const gas_grid& g) {
  bench::gas_totals totals{};
  for_cells({0, 0, g.cells, g.cells}, [=] __device__(int y, int x) { bench::start_gas(g, y, x); });
  for (int step = 0; step < bench::gas_steps; ++step) {
    const double time_step = bench::courant_number / reduce<double>(fastest_signal, g.cells * g.cells, g);
    sweep<0>(g, time_step);
    sweep<1>(g, time_step);
    totals = reduce<bench::gas_totals>(sum_gas, g.cells * g.cells, g);
  }
  return totals;
}

int main(int argc, char** argv) {
  bench::cuda_session s(argc, argv);
  resident_blocks = s.properties.multiProcessorCount * s.properties.maxThreadsPerMultiProcessor / group;
  check(cudaMalloc(&results, sizeof(bench::gas_totals)));
  bench::solver_small(s, solve);
  bench::solver_large(s, solve);
  bench::hydrodynamics_small(s, simulate);
  bench::hydrodynamics_large(s, simulate);
}
