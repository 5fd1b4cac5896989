#pragma once

// The world of dr::mp: one MPI process for each rank, with one device each.

#include <sycl/detail/hide_macros.inc>

#include <dr/mp/exchange.hpp>
#include <dr/mp/lifetime.hpp>

namespace dr::mp {
class halo_exchange;
} // namespace dr::mp

namespace dr::detail {

/// Describes how the other ranks access one vector's memory.
struct exposure {
  std::size_t window = 0;
  std::vector<const std::byte*> bases; ///< Indexed by rank. Each address is valid only in that rank's process.
  mp::halo_exchange* halo = nullptr;
};

struct FALX_EXPORT many_processes {
  struct job {
    std::optional<mpi_session> session;
    std::size_t epoch = 0;
  };

  /// Never destroyed, so that static containers can outlive main.
  static job& state() {
    static job& own = *new job;
    return own;
  }
  static mpi_session& session() {
    if (!state().session) refuse("call dr::mp::init() first");
    return *state().session;
  }

  static std::size_t size() { return session().size; }
  static std::size_t epoch() { return state().epoch; }
  static bool owns(std::size_t rank) { return rank == std::size_t(session().rank); }
  static sycl::queue& queue(std::size_t) { return session().queue; }
  static sycl::usm::alloc memory_kind() { return session().memory_kind; }
  static bool reaches(std::size_t rank, location from) { return !from.on_host && from.rank == rank; }
  static void share(void* data, std::size_t bytes) { session().share(data, bytes); }

  /// Waits for this process's kernels, and then for the other processes.
  static void barrier() {
    guard([] { session().queue.wait_and_throw(); });
    session().barrier();
  }

  /// Runs the work, and aborts the job if it throws. If this process unwound alone, the others would wait for it for
  /// ever.
  template <typename Work> static std::invoke_result_t<Work> guard(Work work) {
    const mpi_session& own = session();
    try {
      return work();
    } catch (const std::exception& error) {
      own.abort(error.what());
    }
  }

  static void transfer(std::span<const move> moves) {
    guard([&] { mpi_exchange(session(), moves).finish(); });
  }

  /// A pointer holds the address that its element has in the process of its rank.
  struct home {
    std::size_t rank = 0;
    const exposure* memory = nullptr;
  };

  static std::size_t rank_of(home where, const void*) { return where.rank; }

  static void read(home where, const void* address, void* value, std::size_t bytes) {
    if (owns(where.rank)) return session().queue.memcpy(value, address, bytes).wait_and_throw();
    access(MPI_Get, where, address, value, bytes);
  }
  static void write(home where, void* address, const void* value, std::size_t bytes) {
    if (owns(where.rank)) return session().queue.memcpy(address, value, bytes).wait_and_throw();
    access(MPI_Put, where, address, value, bytes);
  }

private:
  template <typename Call, typename Value>
  static void access(Call call, home where, const void* address, Value* value, std::size_t bytes) {
    const MPI_Win window = session().window(where.memory->window);
    const int count = static_cast<int>(bytes);
    const int rank = static_cast<int>(where.rank);
    call(value, count, MPI_BYTE, rank, static_cast<const std::byte*>(address) - where.memory->bases[rank], count,
         MPI_BYTE, window);
    MPI_Win_flush(rank, window);
  }
};

} // namespace dr::detail

namespace dr::mp {

/// Collective. Vectors may be destroyed afterwards, but no longer used. MPI stays up, so `init` may follow.
inline void finalize() {
  auto& state = detail::many_processes::state();
  if (!state.session) return;
  state.session->queue.wait();
  if (detail::mpi_is_running()) state.session->leave();
  state.session.reset();
  ++state.epoch;
}

/// Collective. Starts MPI unless the program has, and then also ends it at exit. Vectors are USM of the given kind.
inline void init(const sycl::queue& q, sycl::usm::alloc kind) {
  mp::finalize();
  detail::start_mpi(mp::finalize);
  detail::many_processes::state().session.emplace(q, kind);
}

inline void init(const sycl::queue& q) {
  mp::init(q, q.get_device().is_cpu() ? sycl::usm::alloc::shared : sycl::usm::alloc::device);
}

/// Under a launcher, the default and GPU selectors give each process of a machine its own GPU.
template <std::invocable<const sycl::device&> Selector> void init(const Selector& selector) {
  mp::init(sycl::queue(selector, detail::rethrow_first, sycl::property::queue::in_order()));
}
inline void init() { mp::init(sycl::default_selector_v); }

inline std::size_t rank() { return detail::many_processes::session().rank; }
inline std::size_t nprocs() { return detail::many_processes::size(); }
inline sycl::queue& sycl_queue() { return detail::many_processes::session().queue; }
inline bool use_sycl() { return true; }

inline void barrier() { detail::many_processes::barrier(); }
/// Collective. Afterwards every rank sees the elements that any has written.
inline void fence() { mp::barrier(); }

inline std::string hostname() {
  char name[MPI_MAX_PROCESSOR_NAME];
  int length = 0;
  MPI_Get_processor_name(name, &length);
  return std::string(name, length);
}

struct communicator {
  std::size_t rank() const { return mp::rank(); }
  std::size_t size() const { return mp::nprocs(); }
  void barrier() const { mp::barrier(); }
};
inline communicator default_comm() { return {}; }

} // namespace dr::mp

#include <sycl/detail/restore_macros.inc>
