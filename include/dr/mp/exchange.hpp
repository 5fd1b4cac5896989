#pragma once

#include <sycl/detail/hide_macros.inc>

#include <dr/mp/session.hpp>

namespace dr::detail {

/// Performs this process's part of a list of copies. Every process has the same list. Device memory is passed directly
/// to an MPI that supports it, and is staged through host buffers otherwise.
class mpi_exchange {
public:
  mpi_exchange(mpi_session& session, std::span<const move> moves) : session_(session) {
    for (move m : moves) {
      if (m.to.rank != no_rank) {
        post(m);
        continue;
      }
      for (m.to.rank = 0; m.to.rank != std::size_t(session.size); ++m.to.rank) post(m);
    }
  }

  void finish() {
    session_.wait(requests_);
    for (const auto& [target, buffer] : arrivals_)
      copies_.push_back(session_.queue.memcpy(target, buffer.data(), buffer.size()));
    sycl::event::wait_and_throw(copies_);
  }

private:
  /// Large copies are split into several messages, because MPI's counts are ints.
  static constexpr std::size_t largest_message = std::size_t{1} << 28;

  void post(const move& m) {
    const int from = static_cast<int>(m.from.rank == no_rank ? m.to.rank : m.from.rank);
    const int to = static_cast<int>(m.to.rank);
    if (from == session_.rank && to == session_.rank) {
      copies_.push_back(session_.queue.memcpy(m.target, m.source, m.bytes));
      return;
    }
    for (std::size_t done = 0; done < m.bytes; done += largest_message) {
      const std::size_t bytes = std::min(largest_message, m.bytes - done);
      if (from == session_.rank) send(static_cast<const std::byte*>(m.source) + done, bytes, m.from, to);
      if (to == session_.rank) receive(static_cast<std::byte*>(m.target) + done, bytes, m.to, from);
    }
  }

  bool needs_staging(location where) const { return !where.on_host && !session_.mpi_reaches_memory; }

  std::span<std::byte> stage(std::size_t bytes) {
    return {buffers_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get(), bytes};
  }

  void send(const std::byte* source, std::size_t bytes, location where, int to) {
    if (needs_staging(where)) {
      std::byte* const staged = stage(bytes).data();
      session_.queue.memcpy(staged, source, bytes).wait_and_throw();
      source = staged;
    }
    MPI_Isend(source, static_cast<int>(bytes), MPI_BYTE, to, mpi_session::data_tag, session_.comm,
              &requests_.emplace_back());
  }

  void receive(std::byte* target, std::size_t bytes, location where, int from) {
    if (needs_staging(where)) target = arrivals_.emplace_back(target, stage(bytes)).second.data();
    MPI_Irecv(target, static_cast<int>(bytes), MPI_BYTE, from, mpi_session::data_tag, session_.comm,
              &requests_.emplace_back());
  }

  mpi_session& session_;
  std::vector<MPI_Request> requests_;
  std::vector<sycl::event> copies_;
  std::vector<std::unique_ptr<std::byte[]>> buffers_;
  std::vector<std::pair<void*, std::span<std::byte>>> arrivals_;
};

} // namespace dr::detail

#include <sycl/detail/restore_macros.inc>
