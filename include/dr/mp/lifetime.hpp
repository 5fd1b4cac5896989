#pragma once

// Starting MPI, and ending it or the whole job when the process exits.

#include <sycl/detail/hide_macros.inc>

#include <dr/mp/session.hpp>

#include <unistd.h>

namespace dr::detail::no_adl {

inline bool mpi_is_running() {
  int started = 0, finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started != 0 && finished == 0;
}

/// The state that the exit handlers need. The first two members are set only if `start_mpi` started MPI.
struct mpi_ownership {
  pid_t process;
  MPI_Comm exits; ///< Used only for the barrier at exit, so that it matches no other call.
  void (*leave)();
};

/// `MPI_Finalize` waits for every rank, so a rank that fails alone must end the job instead. It first gives the others
/// a moment to exit too, so that ranks which fail together all get to print their reasons.
inline void end_mpi(int status, void* argument) {
  constexpr double grace_seconds = 2;
  const auto& owner = *static_cast<const mpi_ownership*>(argument);
  if (owner.process != ::getpid() || !mpi_is_running()) return;
  MPI_Request all_exit;
  MPI_Ibarrier(owner.exits, &all_exit);
  const double deadline = MPI_Wtime() + grace_seconds;
  for (int together = 0; status != 0 && together == 0; MPI_Test(&all_exit, &together, MPI_STATUS_IGNORE)) {
    if (MPI_Wtime() < deadline) continue;
    int rank = 0;
    MPI_Comm_rank(owner.exits, &rank);
    std::fflush(nullptr);
    std::fprintf(stderr, "dr::mp: rank %d ends the job: it exits with status %d\n", rank, status);
    MPI_Abort(MPI_COMM_WORLD, status);
  }
  owner.leave();
  MPI_Wait(&all_exit, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

/// Starts MPI unless the program has, and then also ends it at exit. Either way, `leave` is called before MPI ends.
inline void start_mpi(void (*leave)()) {
  static mpi_ownership owner{};
  if (!mpi_is_running()) {
    int finished = 0;
    MPI_Finalized(&finished);
    if (finished != 0) refuse("MPI cannot start again after MPI_Finalize(); call dr::mp::init() before that");
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    owner.process = ::getpid();
    MPI_Comm_dup(MPI_COMM_WORLD, &owner.exits);
    ::on_exit(end_mpi, &owner);
  }
  if (std::exchange(owner.leave, leave) != nullptr) return;

  // MPI_Finalize deletes the attributes of MPI_COMM_SELF first, while every call still works.
  const auto on_finalize = [](MPI_Comm, int, void*, void*) { return owner.leave(), int{MPI_SUCCESS}; };
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  // Neither handler can be unregistered, so the shared library that contains them must stay loaded.
  if (Dl_info library{}; ::dladdr(&owner, &library) != 0)
    ::dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

} // namespace dr::detail::no_adl

#include <sycl/detail/restore_macros.inc>
