#pragma once

#include <sycl/detail/hide_macros.inc>

#include <dr/algorithms.hpp>
#include <dr/detail/segmented_container.hpp>
#include <dr/mp/halo.hpp>

#include <exception>

namespace dr::detail {

/// This rank's block of a vector, with its halos. Making and destroying one are collective.
class mpi_block {
  using world = many_processes;

public:
  mpi_block(std::shared_ptr<void> memory, std::size_t bytes) : memory_(std::move(memory)) {
    exposed.bases.resize(world::size());
    exposed.bases[mp::rank()] = static_cast<const std::byte*>(memory_.get());
    world::share(exposed.bases.data(), exposed.bases.size() * sizeof(void*));
    exposed.window = world::session().open_window(memory_.get(), bytes);
    exposed.halo = &halo;
  }
  mpi_block(const mpi_block&) = delete;
  mpi_block& operator=(const mpi_block&) = delete;

  /// An exchange is left unfinished during stack unwinding, because the other ranks may not be unwinding too.
  ~mpi_block() {
    if (epoch_ != world::epoch() || !mpi_is_running()) return;
    if (halo.is_running() && std::uncaught_exceptions() == 0) halo.exchange_finalize();
    world::session().retire_window(exposed.window, std::move(memory_));
  }

  exposure exposed;
  mp::halo_exchange halo;

private:
  std::shared_ptr<void> memory_;
  std::size_t epoch_ = world::epoch();
};

} // namespace dr::detail

namespace dr::mp {

/// A block of ceil(size / ranks) elements on each rank. Making and destroying one are collective; using one element is
/// not, and is slow.
template <typename T>
class distributed_vector : public detail::segmented_container<detail::remote_ptr<T, detail::many_processes>,
                                                              detail::remote_ptr<const T, detail::many_processes>> {
  static_assert(sycl::is_device_copyable_v<T>, "a distributed vector's elements are copied as bytes");
  using world = detail::many_processes;
  using pointer = detail::remote_ptr<T, world>;

public:
  explicit distributed_vector(std::size_t count = 0, const distribution& shape = {})
      : distributed_vector(count, T{}, shape) {}

  /// The halos are initialised with the value too.
  distributed_vector(std::size_t count, const T& value, const distribution& shape = {}) {
    const auto starts = detail::block_starts(count, std::vector(nprocs(), 1.0), shape.granularity());
    const detail::margins around = shape.halo();
    const std::size_t stored = around.before + (starts[rank() + 1] - starts[rank()]) + around.after;
    world::session().reclaim();
    const auto memory = detail::allocate_on<world, T>(rank(), std::max<std::size_t>(stored, 1));
    world::guard([&] { falx::algorithms::fill(sycl_queue(), memory.get(), memory.get() + stored, value).wait(); });
    block_ = std::make_unique<detail::mpi_block>(memory, stored * sizeof(T));

    auto whole = std::make_shared<detail::layout<pointer>>();
    whole->halo = around;
    for (std::size_t r = 0; r != nprocs() && (r == 0 || starts[r] != count); ++r) {
      T* const base = const_cast<T*>(reinterpret_cast<const T*>(block_->exposed.bases[r]));
      whole->append(
          {pointer(detail::displaced(base, around.before), {r, &block_->exposed}), starts[r + 1] - starts[r], r});
    }
    if (count != 0) block_->halo = halo_exchange(*whole, shape.periodic());
    this->layout_ = std::move(whole);
  }

  halo_exchange& halo() const { return block_->halo; }
  void fence() const { mp::fence(); }

private:
  std::unique_ptr<detail::mpi_block> block_;
};

} // namespace dr::mp

#include <sycl/detail/restore_macros.inc>
