#pragma once

// This process's part in an MPI job, from `init` to `finalize`. It is all in headers, so that libfalx needs no MPI and
// a program may use whichever it has.

#include <sycl/detail/hide_macros.inc>

#include <dr/detail/world.hpp>

#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX
#endif
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <map>
#include <optional>

namespace dr::detail::no_adl {

/// Asks whether MPI accepts CUDA device pointers. Open MPI and MPICH both export this query if they were built with
/// CUDA support.
inline bool mpi_takes_cuda_memory() {
  const auto query = reinterpret_cast<int (*)()>(::dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  return query != nullptr && query() == 1;
}

/// Whether one-sided calls take CUDA memory wherever sends do. MPICH documents that they do. Open MPI lists them, and
/// `MPI_Win_create`, as unsupported, though it answers yes to the query above.
#ifdef MPICH_VERSION
inline constexpr bool mpi_windows_take_cuda_memory = true;
#else
inline constexpr bool mpi_windows_take_cuda_memory = false;
#endif

} // namespace dr::detail::no_adl

namespace dr::detail {

/// Every process must call `wait` the same number of times. When a process finalizes, it sends its count to the next
/// rank, which aborts the job if it needs more calls. An early exit therefore cannot leave the others waiting.
class mpi_session {
public:
  enum tag : int { data_tag, farewell_tag };

  mpi_session(sycl::queue own, sycl::usm::alloc kind) : queue(std::move(own)), memory_kind(kind) {
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Irecv(&previous_steps_, 1, MPI_UINT64_T, (rank + size - 1) % size, farewell_tag, comm, &farewell_);
    const bool on_host =
        kind == sycl::usm::alloc::host || (kind == sycl::usm::alloc::shared && queue.get_device().is_cpu());
    mpi_reaches_memory = on_host || (queue.get_backend() == sycl::backend::ext_oneapi_cuda && mpi_takes_cuda_memory());
    windows_reach_memory_ = on_host || (mpi_reaches_memory && mpi_windows_take_cuda_memory);
  }
  mpi_session(const mpi_session&) = delete;
  mpi_session& operator=(const mpi_session&) = delete;

  void leave() {
    MPI_Request sent;
    MPI_Isend(&steps_, 1, MPI_UINT64_T, (rank + 1) % size, farewell_tag, comm, &sent);
    MPI_Wait(&farewell_, MPI_STATUS_IGNORE);
    check_previous();
    MPI_Wait(&sent, MPI_STATUS_IGNORE);
    MPI_Barrier(comm);
    while (!windows_.empty()) free_window(windows_.begin()->first);
    MPI_Comm_free(&comm);
  }

  [[noreturn]] void abort(const std::string& why) const {
    std::fflush(stdout);
    std::fprintf(stderr, "dr::mp: rank %d ends the job: %s\n", rank, why.c_str());
    MPI_Abort(comm, 1);
    std::abort();
  }

  void wait(std::span<MPI_Request> requests) {
    ++steps_;
    for (MPI_Request& request : requests)
      while (request != MPI_REQUEST_NULL) {
        check_previous();
        MPI_Request either[] = {request, farewell_};
        int which = 0;
        MPI_Waitany(2, either, &which, MPI_STATUS_IGNORE);
        request = either[0];
        farewell_ = either[1];
      }
  }

  /// A window has a public and a private copy in MPI's memory model. The first synchronisation publishes this rank's
  /// own stores, and the second lets it see what the others have put.
  void barrier() {
    sync_windows();
    MPI_Request request;
    MPI_Ibarrier(comm, &request);
    wait({&request, 1});
    for (const auto& [id, memory] : retired_) free_window(id);
    retired_.clear();
    sync_windows();
  }

  void share(void* data, std::size_t bytes) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (bytes != 0) MPI_Iallreduce(MPI_IN_PLACE, data, static_cast<int>(bytes), MPI_BYTE, MPI_BOR, comm, &request);
    wait({&request, 1});
  }

  /// Collective. Opens an MPI window, so that other ranks can read and write this memory with one-sided calls. Returns
  /// the window's id, or 0 if MPI cannot do that.
  std::size_t open_window(void* base, std::size_t bytes) {
    bool out_of_reach = !windows_reach_memory_;
    share(&out_of_reach, sizeof out_of_reach);
    if (size == 1 || out_of_reach) return 0;
    MPI_Win window;
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    const int status = MPI_Win_create(base, static_cast<MPI_Aint>(bytes), 1, MPI_INFO_NULL, comm, &window);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    if (status != MPI_SUCCESS) return 0;
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    windows_[++last_window_] = window;
    return last_window_;
  }

  MPI_Win window(std::size_t id) const {
    if (id == 0)
      refuse("this MPI cannot reach another rank's elements one by one; use copy(root, ...), or init(queue, "
             "usm::alloc::host)",
             sycl::errc::feature_not_supported);
    return windows_.at(id);
  }

  /// Keeps the window and its memory until the next barrier, because other ranks may still be reading it. Waiting for
  /// them here would hang a rank that is exiting with an error.
  void retire_window(std::size_t id, std::shared_ptr<void> memory) {
    if (id != 0) retired_[id] = std::move(memory);
  }

  /// Collective. Frees the retired windows and their memory.
  void reclaim() {
    if (!retired_.empty()) barrier();
  }

  sycl::queue queue;
  sycl::usm::alloc memory_kind;
  bool mpi_reaches_memory = false;
  MPI_Comm comm = MPI_COMM_NULL;
  int rank = 0;
  int size = 1;

private:
  void check_previous() const {
    if (farewell_ == MPI_REQUEST_NULL && previous_steps_ < steps_)
      abort("rank " + std::to_string((rank + size - 1) % size) + " has left, and will not join this collective call");
  }

  void sync_windows() const {
    for (const auto& [id, window] : windows_) MPI_Win_sync(window);
  }

  void free_window(std::size_t id) {
    MPI_Win window = windows_.extract(id).mapped();
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
  }

  std::uint64_t steps_ = 0;
  std::uint64_t previous_steps_ = 0;
  MPI_Request farewell_ = MPI_REQUEST_NULL;
  std::map<std::size_t, MPI_Win> windows_;
  std::map<std::size_t, std::shared_ptr<void>> retired_;
  std::size_t last_window_ = 0;
  bool windows_reach_memory_ = false;
};

} // namespace dr::detail

#include <sycl/detail/restore_macros.inc>
