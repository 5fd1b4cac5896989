#pragma once

// The world of dr::sp: one process, with a rank for each device given to `init`.

#include <sycl/detail/hide_macros.inc>

#include <dr/sp/devices.hpp>

#include <cmath>

namespace dr::detail {

struct FALX_EXPORT single_process {
  struct ranks {
    std::vector<sycl::device> devices;
    std::vector<sycl::queue> queues;
    std::vector<double> shares;
    std::size_t epoch = 0;
  };

  /// Never destroyed, so that static containers can outlive main.
  static ranks& state() {
    static ranks& all = *new ranks;
    return all;
  }
  static ranks& started() {
    if (state().queues.empty()) refuse("call dr::sp::init() first");
    return state();
  }

  static std::size_t size() { return started().queues.size(); }
  static std::size_t epoch() { return state().epoch; }
  static bool owns(std::size_t) { return true; }
  static sycl::usm::alloc memory_kind() { return sycl::usm::alloc::device; }
  static void share(void*, std::size_t) {}
  static void barrier() {}
  template <typename Work> static auto guard(Work work) { return work(); }

  static sycl::queue& queue(std::size_t rank) {
    if (rank >= size())
      refuse("there is no rank " + std::to_string(rank) + ": init() was given " + std::to_string(size()) + " devices");
    return state().queues[rank];
  }

  /// Kernels never rely on peer access: another GPU's memory is always copied first.
  static bool reaches(std::size_t rank, location from) {
    if (is_plain_memory({rank}) && is_plain_memory(from)) return true;
    return !from.on_host && queue(rank).get_device() == queue(from.rank).get_device();
  }

  /// Starts the copies. Those that must be staged through host memory are complete on return.
  static std::vector<sycl::event> start(std::span<const move> moves) {
    // The barriers are submitted before any copy, so that the copies wait for earlier work but not for each other.
    std::vector<sycl::event> earlier, events;
    if (size() > 1 && !moves.empty())
      for (sycl::queue& q : state().queues) earlier.push_back(q.ext_oneapi_submit_barrier());
    for (const move& m : moves) events.push_back(start(m, earlier));
    return events;
  }

  static void transfer(std::span<const move> moves) { sycl::event::wait_and_throw(start(moves)); }

  static sycl::event join(const std::vector<sycl::event>& events) {
    return events.size() == 1 ? events[0] : queue(0).ext_oneapi_submit_barrier(events);
  }

  /// A pointer that was made from a raw address has no rank, so `rank_of` looks it up.
  struct home {
    std::size_t rank = no_rank;
  };

  static std::size_t rank_of(home where, const void* address) {
    if (where.rank != no_rank) return where.rank;
    for (std::size_t rank = 0; rank != size(); ++rank) {
      const sycl::context context = queue(rank).get_context();
      const sycl::usm::alloc kind = sycl::get_pointer_type(address, context);
      if (kind == sycl::usm::alloc::host) return rank;
      if (kind != sycl::usm::alloc::unknown && sycl::get_pointer_device(address, context) == queue(rank).get_device())
        return rank;
    }
    refuse(
        "a device_ptr points to none of the devices given to init(); allocate with context(rank) and devices()[rank]");
  }

  static void read(home where, const void* address, void* value, std::size_t bytes) {
    queue(rank_of(where, address)).memcpy(value, address, bytes).wait_and_throw();
  }
  static void write(home where, void* address, const void* value, std::size_t bytes) {
    queue(rank_of(where, address)).memcpy(address, value, bytes).wait_and_throw();
  }

private:
  static bool is_plain_memory(location where) {
    return where.on_host || queue(where.rank).get_backend() == sycl::backend::host;
  }

  /// Starts one copy. Within a context the driver does it, peer to peer if it can. Between contexts it goes through
  /// host memory.
  static sycl::event start(const move& m, const std::vector<sycl::event>& earlier) {
    sycl::queue& from = queue(m.from.on_host ? (m.to.on_host ? 0 : m.to.rank) : m.from.rank);
    sycl::queue& to = m.to.on_host ? from : queue(m.to.rank);
    if (from.get_context() == to.get_context() || is_plain_memory(m.from))
      return to.memcpy(m.target, m.source, m.bytes, earlier);
    if (is_plain_memory(m.to)) return from.memcpy(m.target, m.source, m.bytes, earlier);
    std::vector<std::byte> bounce(std::min<std::size_t>(m.bytes, 16 << 20));
    for (std::size_t done = 0; done < m.bytes; done += bounce.size()) {
      const std::size_t bytes = std::min(bounce.size(), m.bytes - done);
      from.memcpy(bounce.data(), static_cast<const std::byte*>(m.source) + done, bytes).wait_and_throw();
      to.memcpy(static_cast<std::byte*>(m.target) + done, bounce.data(), bytes).wait_and_throw();
    }
    return {};
  }
};

} // namespace dr::detail

namespace dr::detail::no_adl {

inline void enable_peer_copies(const std::vector<sycl::device>& devices) {
  for (const sycl::device& a : devices)
    for (const sycl::device& b : devices) {
      if (a == b || !a.is_gpu() || a.get_platform() != b.get_platform() || !a.ext_oneapi_can_access_peer(b)) continue;
      try {
        a.ext_oneapi_enable_peer_access(b);
      } catch (const sycl::exception&) {
        // It is enabled already, or the driver has no peer slot left and will copy through the host.
      }
    }
}

} // namespace dr::detail::no_adl

namespace dr::sp {

/// Waits for the ranks and forgets them. Containers may be destroyed afterwards, but no longer used.
inline void finalize() {
  auto& state = detail::single_process::state();
  for (sycl::queue& q : std::exchange(state, {{}, {}, {}, state.epoch + 1}).queues) q.wait_and_throw();
}

/// Creates one rank for each device, which holds the given share of every vector. A device may be repeated, and back
/// ends may be mixed.
inline void init(std::vector<sycl::device> devices, std::vector<double> shares) {
  if (devices.empty()) detail::refuse("init() needs at least one device");
  if (shares.size() != devices.size())
    detail::refuse("init() was given " + std::to_string(devices.size()) + " devices but " +
                   std::to_string(shares.size()) + " shares");
  for (const double share : shares)
    if (!(share > 0) || !std::isfinite(share))
      detail::refuse("each share must be a positive number, and one is " + std::to_string(share));
  sp::finalize();
  std::vector<sycl::queue> queues;
  for (const sycl::device& device : devices)
    queues.emplace_back(device, detail::rethrow_first, sycl::property::queue::in_order());
  detail::enable_peer_copies(devices);
  auto& state = detail::single_process::state();
  state = {std::move(devices), std::move(queues), std::move(shares), state.epoch};
}

/// Devices of one model get equal shares. Otherwise the shares follow each device's estimated throughput.
template <typename Devices>
  requires requires(Devices& d) {
    { *std::begin(d) } -> std::convertible_to<const sycl::device&>;
  }
void init(Devices&& devices) {
  const std::vector<sycl::device> all(std::begin(devices), std::end(devices));
  const bool alike =
      std::all_of(all.begin(), all.end(), [&](const sycl::device& d) { return detail::are_alike(d, all[0]); });
  std::vector<double> shares;
  for (const sycl::device& d : all)
    shares.push_back(alike ? 1 : detail::strength_of(d) / std::count(all.begin(), all.end(), d));
  sp::init(all, shares);
}
inline void init(std::initializer_list<sycl::device> devices) { sp::init(std::vector(devices)); }

template <std::invocable<const sycl::device&> Selector> void init(const Selector& selector) {
  sp::init(sp::get_numa_devices(selector));
}
inline void init() { sp::init(sycl::default_selector_v); }

inline std::span<sycl::device> devices() { return detail::single_process::started().devices; }
inline std::size_t nprocs() { return detail::single_process::size(); }
inline sycl::context context(std::size_t rank) { return detail::single_process::queue(rank).get_context(); }

inline sycl::context context() {
  for (std::size_t rank = 1; rank != nprocs(); ++rank)
    if (context(rank) != context(0))
      detail::refuse("devices of different platforms share no context; call context(rank)");
  return context(0);
}

namespace __detail {
inline sycl::queue& queue(std::size_t rank) { return detail::single_process::queue(rank); }
} // namespace __detail

} // namespace dr::sp

#include <sycl/detail/restore_macros.inc>
