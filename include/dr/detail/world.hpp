#pragma once

// A world is where the ranks of a distributed range live: in one process (dr::sp), or in one process each (dr::mp).
// Every process knows the whole layout of every range, so each works out the same plan and then does its own part.
// That lets both share their views and algorithms. A world is a class of static functions:
//
//   size(), owns(rank), queue(rank)   the ranks, those that this process drives, and their queues
//   epoch()                           differs after each init and finalize
//   memory_kind()                     the USM that it allocates
//   reaches(rank, location)           whether that rank's kernels may use the memory in place
//   transfer(moves)                   makes the copies, and blocks
//   share(data, bytes)                makes each byte the OR of all processes' bytes
//   barrier()                         waits for the other processes
//   guard(work)                       runs work in which this process may fail alone
//   home, rank_of, read, write        what a pointer needs beside its address, and access to it from the host

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <limits>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace dr::detail {

/// Holds the functions, so that argument-dependent lookup on this namespace's classes does not find them. See
/// <sycl/detail/adl.hpp>.
namespace no_adl {}
using namespace no_adl;

inline constexpr std::size_t no_rank = std::numeric_limits<std::size_t>::max();
/// The length of a range that has no end. Offsets can be added to it.
inline constexpr std::size_t endless = std::numeric_limits<std::size_t>::max() / 4;

struct location {
  std::size_t rank; ///< On the host, `no_rank` stands for each process's own copy.
  bool on_host = false;
};

/// Describes one copy of bytes. Each address is valid only in the process that holds its location.
struct move {
  location from;
  const void* source;
  location to;
  void* target;
  std::size_t bytes;
};

/// How many neighbours of an element are wanted, or kept, on each side.
struct margins {
  std::size_t before = 0;
  std::size_t after = 0;
};

} // namespace dr::detail

namespace dr::detail::no_adl {

[[noreturn]] inline void refuse(const std::string& text, sycl::errc code = sycl::errc::invalid) {
  throw sycl::exception(sycl::make_error_code(code), "dr: " + text);
}

inline void rethrow_first(const sycl::exception_list& errors) {
  if (errors.size() != 0) std::rethrow_exception(*errors.begin());
}

/// Offsets a pointer as an integer, because it may be null or belong to another process.
template <typename T> T* displaced(T* pointer, std::ptrdiff_t elements) {
  return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(pointer) + elements * sizeof(T));
}

template <typename T>
T* allocate_or_throw(std::size_t count, const sycl::device& device, const sycl::context& context,
                     sycl::usm::alloc kind) {
  if (count == 0) return nullptr;
  if (T* memory = sycl::malloc<T>(count, device, context, kind)) return memory;
  refuse(device.get_info<sycl::info::device::name>() + " has no room for " + std::to_string(count) + " elements of " +
             std::to_string(sizeof(T)) + " bytes",
         sycl::errc::memory_allocation);
}

/// Allocates uninitialised memory on a rank's device. Returns null in the processes that do not own the rank.
template <typename World, typename T> std::shared_ptr<T> allocate_on(std::size_t rank, std::size_t count) {
  if (!World::owns(rank) || count == 0) return nullptr;
  return World::guard([&] {
    const sycl::context context = World::queue(rank).get_context();
    return std::shared_ptr<T>(
        detail::allocate_or_throw<T>(count, World::queue(rank).get_device(), context, World::memory_kind()),
        [context](T* memory) { sycl::free(memory, context); });
  });
}

/// Returns the start of each block, followed by `count`. Equal shares give blocks of ceil(count / ranks) elements,
/// rounded up to whole granules.
inline std::vector<std::size_t> block_starts(std::size_t count, std::span<const double> shares,
                                             std::size_t granule = 1) {
  const bool equal = std::adjacent_find(shares.begin(), shares.end(), std::not_equal_to<>()) == shares.end();
  const auto ceiling = [](std::size_t a, std::size_t b) { return a / b + (a % b != 0); };
  const std::size_t block = ceiling(ceiling(count, shares.size()), granule) * granule;
  const long double total = std::accumulate(shares.begin(), shares.end(), 0.0L);
  std::vector<std::size_t> starts = {0};
  long double covered = 0;
  for (const double share : shares.first(shares.size() - 1)) {
    covered += share;
    starts.push_back(equal ? starts.back() + std::min(block, count - starts.back())
                           : static_cast<std::size_t>(count * (covered / total)));
  }
  starts.push_back(count);
  return starts;
}

/// An array in which each value is set by one process. `share` then gives all values to every process.
template <typename World, typename T> class shared_values {
public:
  explicit shared_values(std::size_t count) : cells_(count) {}

  T* at(std::size_t i) { return reinterpret_cast<T*>(cells_[i].bytes); }
  const T& operator[](std::size_t i) const { return *reinterpret_cast<const T*>(cells_[i].bytes); }
  void set(std::size_t i, const T& value) { std::memcpy(cells_[i].bytes, std::addressof(value), sizeof(T)); }
  std::size_t size() const { return cells_.size(); }

  void share() { World::share(cells_.data(), cells_.size() * sizeof(cell)); }

private:
  struct cell {
    alignas(T) std::byte bytes[sizeof(T)] = {};
  };
  std::vector<cell> cells_;
};

/// Calls `start(queue, task)` for each task whose `rank` this process owns, so that all run at once, and then
/// `finish(index, started)` for each.
template <typename World, typename Tasks, typename Start, typename Finish>
void run_tasks(const Tasks& tasks, Start start, Finish finish) {
  World::guard([&] {
    std::vector<std::pair<std::size_t, decltype(start(World::queue(0), tasks[0]))>> started;
    started.reserve(tasks.size());
    for (std::size_t i = 0; i != tasks.size(); ++i)
      if (World::owns(tasks[i].rank)) started.emplace_back(i, start(World::queue(tasks[i].rank), tasks[i]));
    for (auto& [index, work] : started) finish(index, work);
  });
}

template <typename World, typename Tasks, typename Start> void run_tasks(const Tasks& tasks, Start start) {
  detail::run_tasks<World>(tasks, start, [](std::size_t, auto& work) { work.wait(); });
}

/// Like `run_tasks`, for work that has a result. Every process receives all the results.
template <typename World, typename T, typename Tasks, typename Start>
shared_values<World, T> gather_tasks(const Tasks& tasks, Start start) {
  shared_values<World, T> results(tasks.size());
  detail::run_tasks<World>(tasks, start, [&](std::size_t index, auto& work) { results.set(index, work.get()); });
  results.share();
  return results;
}

} // namespace dr::detail::no_adl
