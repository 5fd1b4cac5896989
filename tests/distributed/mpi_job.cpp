// dr::mp, run under mpirun. An argument instead names a way for the job to end: see `end_job`.

#include <dr/mp.hpp>

#include "distributed/properties.hpp"

#include <gmock/gmock.h>

#include <stdexcept>
#include <string_view>

namespace {

namespace mp = dr::mp;
using number = std::uint32_t;
using vector = mp::distributed_vector<number>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<number> on_host(auto&& r) {
  std::vector<number> values(rng::size(r));
  mp::copy(r, values.begin());
  return values;
}

bool mpi_makes_gpu_windows() {
  return mp::sycl_queue().get_backend() == sycl::backend::ext_oneapi_cuda && dr::detail::mpi_takes_cuda_memory() &&
         dr::detail::mpi_windows_take_cuda_memory;
}

/// The wrappers at the end of this file count these calls, through MPI's profiling interface.
int windows_made = 0;
int windows_freed = 0;
int window_syncs = 0;
bool claims_cuda_support = false;

/// The parameter is whether vectors are in device memory, which a plain MPI cannot reach.
class job : public testing::TestWithParam<bool> {
  void SetUp() override { mp::init(sycl::queue(), GetParam() ? sycl::usm::alloc::device : sycl::usm::alloc::host); }
};
INSTANTIATE_TEST_SUITE_P(mp, job, testing::Bool(), [](const auto& test) { return test.param ? "staged" : "direct"; });

TEST_P(job, algorithms_agree_with_the_standard_library) { falx::test::check_distributed_properties<vector>(1); }

TEST_P(job, halos_mirror_their_neighbours_however_small_the_blocks) {
  for (const std::size_t count : {1, 2, 4, 11}) {
    vector in(count, mp::distribution().halo(3, 2).periodic(true)), out(count);
    mp::iota(in, 1);
    in.halo().exchange_begin();
    mp::fill(out, 0);
    mp::halo(in).exchange_finalize();
    mp::transform(in, out.begin(), [](const number& x) { return (&x)[-3] * 10000 + (&x)[-1] * 100 + (&x)[2]; });
    std::vector<number> expected;
    const auto at = [&](std::size_t i) -> number { return i % count + 1; };
    for (std::size_t i = 3 * count; i != 4 * count; ++i)
      expected.push_back(at(i - 3) * 10000 + at(i - 1) * 100 + at(i + 2));
    EXPECT_EQ(on_host(out), expected) << count << " elements";
  }
}

TEST_P(job, windows_slide_across_ranks) {
  vector in(8, mp::distribution().halo(1)), out(9);
  mp::iota(in, 1);
  in.halo().exchange();
  const auto digits = [](auto window) { return window[0] * 100 + window[1] * 10 + window[2]; };
  mp::transform(mp::views::sliding(in, 3), out.begin() + 3, digits);
  EXPECT_THAT(on_host(out), ElementsAre(0, 0, 0, 123, 234, 345, 456, 567, 678));
  if (mp::nprocs() == 1) return;
  EXPECT_THAT([&] { mp::transform(mp::views::sliding(out, 3), in.begin(), digits); },
              ThrowsMessage<sycl::exception>(HasSubstr("halo")));
}

TEST_P(job, rooted_calls_use_only_the_roots_memory) {
  const std::size_t root = mp::nprocs() - 1;
  std::vector<number> own;
  if (mp::rank() == root) own = {5, 6, 7, 8};
  vector v(5);
  mp::copy(root, own, v.begin() + 1);
  mp::copy(root, mp::views::take(v, 4), own.begin());
  const number composed = mp::reduce(root, mp::views::drop(v, 1), number{1}, falx::test::compose());
  if (mp::rank() != root) return;
  EXPECT_THAT(own, ElementsAre(0, 5, 6, 7));
  EXPECT_EQ(composed, 5U * 6 * 7 * 8);
}

TEST_P(job, one_rank_reaches_anothers_elements_or_is_told_why_not) {
  vector v(6);
  if (GetParam() && mp::nprocs() > 1 && !mpi_makes_gpu_windows()) {
    EXPECT_THAT([&] { v[mp::rank() == 0 ? 5 : 0] = 1; }, ThrowsMessage<sycl::exception>(HasSubstr("copy(root")));
    return;
  }
  if (mp::rank() == 0) v[5] = 42;
  mp::fence();
  EXPECT_EQ(v[5], 42U);
}

TEST(windows, are_synchronised_on_both_sides_of_a_fence_and_freed_by_the_next_vector) {
  mp::init(sycl::queue(), sycl::usm::alloc::host);
  const int each = mp::nprocs() > 1 ? 1 : 0;
  for (int round = 0; round != 3; ++round) {
    const vector v(6);
    EXPECT_EQ(windows_made - windows_freed, each);
    window_syncs = 0;
    mp::fence();
    EXPECT_EQ(window_syncs, 2 * each);
  }
}

/// Needs a CUDA device, for which the stand-in driver will do.
int make_window_on_gpu() {
  claims_cuda_support = true;
  mp::init(sycl::gpu_selector_v);
  auto& session = dr::detail::many_processes::session();
  const bool made = session.open_window(sycl::malloc_device(64, session.queue), 64) != 0 || windows_made != 0;
  return session.mpi_reaches_memory && made == dr::detail::mpi_windows_take_cuda_memory ? 0 : 1;
}

int end_job(std::string_view how) {
  if (how == "gpu_window") return make_window_on_gpu();
  if (how == "own_mpi") {
    MPI_Init(nullptr, nullptr);
    mp::init(sycl::queue(), sycl::usm::alloc::host);
    static_cast<void>(vector(10));
    MPI_Finalize();
    return windows_made == 1 && windows_freed == 1 ? 0 : 1;
  }
  mp::init();
  vector v(10);
  if (how == "exit" || how == "return") {
    if (mp::rank() != 1) return MPI_Barrier(MPI_COMM_WORLD);
    if (how == "exit") std::exit(3);
    return 4;
  }
  if (how == "starve") {
    const vector huge(10, mp::distribution().halo(mp::rank() == 1 ? std::size_t{1} << 56 : 0));
  } else if (mp::rank() == 1 && how == "throw") {
    throw std::runtime_error("the user's own error");
  } else if (mp::rank() == 1) {
    mp::finalize();
    return 0;
  }
  mp::fill(v, 1);
  return 0;
}

} // namespace

extern "C" {
FALX_EXPORT int MPIX_Query_cuda_support() { return claims_cuda_support ? 1 : 0; }
int MPI_Win_create(void* base, MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, MPI_Win* window) {
  return ++windows_made, PMPI_Win_create(base, bytes, unit, info, comm, window);
}
int MPI_Win_free(MPI_Win* window) { return ++windows_freed, PMPI_Win_free(window); }
int MPI_Win_sync(MPI_Win window) { return ++window_syncs, PMPI_Win_sync(window); }
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return argc > 1 ? end_job(argv[1]) : RUN_ALL_TESTS();
}
