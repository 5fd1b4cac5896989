// A command is deferred if it would block the caller until running work or another thread's module load has finished.

#include "backends/cuda/stream.hpp"

#include "backends/common/deferring_stream.hpp"
#include "backends/cuda/copies.hpp"
#include "backends/cuda/graph.hpp"
#include "backends/cuda/hints.hpp"
#include "backends/cuda/input_records.hpp"
#include "backends/cuda/kernel.hpp"
#include "backends/cuda/pacer.hpp"
#include "backends/cuda/place.hpp"
#include "errors/fail.hpp"
#include "support/optimisations.hpp"

#include <cstring>

namespace falx::backends::cuda {
namespace {

using support::optimisation;

class cuda_stream final : public deferring_stream<calls> {
public:
  /// `owned` is null where the CUDA stream is the user's.
  cuda_stream(gpu& where, CUstream stream, shared_stream owned)
      : deferring_stream(where.primary, where.clock, stream, std::move(owned)), m_gpu(where),
        m_launcher(stream, where.description, {where.primary, where.batches, where.loads, *m_entrance, *m_backlog}) {
    m_gpu.loads.watch(*m_entrance, m_owned);
  }

  ~cuda_stream() override {
    m_launcher.close();
    close();
    if (!forked()) m_gpu.loads.leave(m_entrance);
  }

  void run(const launch& command) override {
    const context_scope scope(m_gpu.primary);
    const std::optional<pending_load> earlier = m_gpu.loads.pending();
    if (earlier && !defers()) earlier->wait();
    if ((!earlier || !defers()) && m_backlog->empty() && try_run(command, !defers())) return;
    auto& code = static_cast<kernel&>(*command.kernel);
    const bool loads = !code.is_compiled(command);
    const auto* arguments = static_cast<const std::byte*>(command.arguments);
    defer_launch(
        [this, earlier, later = command, kept = std::vector(arguments, arguments + code.supplied_bytes())]() mutable {
          if (earlier) earlier->wait();
          later.arguments = kept.data();
          try_run(later, true);
        });
    if (loads) m_gpu.loads.expect_load(m_backlog);
  }

  void copy(const transfer& command) override {
    const context_scope scope(m_gpu.primary);
    const transfer box = flattened(command);
    const bool may_start = try_catch_up();
    if (may_start && defers() && m_start == nullptr && download(box)) return;
    if (!may_start || !try_copy(box, !defers())) defer([this, box] { try_copy(box, true); });
  }

  void fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count) override {
    const context_scope scope(m_gpu.primary);
    if (pattern.empty() || count == 0) return;
    const fill_plan plan(destination, pattern, count);
    if (try_catch_up() && try_fill(plan, !defers())) return;
    const bool loads = m_gpu.fills.lacks_kernel_for(plan);
    defer([this, destination, count, earlier = loads ? m_gpu.loads.pending() : std::nullopt,
           kept = std::vector(pattern.begin(), pattern.end())] {
      if (earlier) earlier->wait();
      try_fill({destination, kept, count}, true);
    });
    if (loads) m_gpu.loads.expect_load(m_backlog);
  }

  void prefetch(const void* memory, std::uint64_t bytes) override {
    if (!m_gpu.managed.is_concurrent) return;
    in_order([this, memory, bytes] { prefetch_to(m_gpu.primary.device(), memory, bytes, m_stream); });
  }

  void advise(const void* memory, std::uint64_t bytes, int advice) override {
    if (!m_gpu.managed.is_concurrent) return;
    in_order([this, memory, bytes, advice] {
      m_gpu.results.leave_alone(memory);
      advise_for(m_gpu.primary.device(), memory, bytes, advice);
    });
  }

  void replay(const std::shared_ptr<const graph>& commands) override {
    const context_scope scope(m_gpu.primary);
    const auto captured = std::static_pointer_cast<const captured_graph>(commands);
    const std::optional<pending_load> earlier = m_gpu.loads.pending();
    if (earlier && !defers()) earlier->wait();
    if ((!earlier || !defers()) && try_catch_up() && try_replay(*captured, !defers())) return;
    defer([this, earlier, captured] {
      if (earlier) earlier->wait();
      try_replay(*captured, true);
    });
  }

  native_handle native() override {
    const native_handle handle = deferring_stream::native();
    m_gpu.loads.watch(*m_entrance, nullptr);
    m_gpu.batches.revoke();
    return handle;
  }

  void reclaim() override {
    if (is_reclaimable()) m_gpu.loads.watch(*m_entrance, m_owned);
    deferring_stream::reclaim();
  }

private:
  bool try_flush(bool may_wait) override { return m_launcher.try_flush(may_wait); }

  // Each of these returns false, with nothing given to the stream, where it would have to wait for running work or
  // for another thread's module load.

  bool try_load(const std::function<void()>& load, bool may_wait) {
    if (may_wait)
      m_gpu.loads.wait_and_load(load);
    else if (!m_gpu.loads.try_load(load))
      return false;
    restart_clock();
    return true;
  }

  bool try_upgrade(bool may_wait) {
    if (is_capturing()) return true;
    if (!defers())
      m_pacer.upgrade_if_idle();
    else if (!m_pacer.try_admit(may_wait))
      return false;
    restart_clock();
    return true;
  }

  const void* arguments_for(const launch& command, const kernel& code) {
    // A graph may be replayed on any stream, so it cannot use this one's buffer.
    if (!input_record_buffer::may_redirect(command, code.input_record()) || is_capturing()) return command.arguments;
    m_launcher.flush();
    return m_input_records.redirect(command, code.argument_bytes(), code.input_record(), m_stream);
  }

  bool try_run(const launch& command, bool may_wait) {
    auto& code = static_cast<kernel&>(*command.kernel);
    if (m_gpu.versions.any_pending() && !try_upgrade(may_wait)) [[unlikely]]
      return false;
    if (code.atomic_pointers().end != 0 && m_gpu.results.any_on_host())
      m_gpu.results.before_atomics(code.atomic_pointers(), command.arguments,
                                   [this](const void* page) { fetch_meanwhile(page); });
    for (;;) {
      auto admitted = m_gpu.loads.admit_launch(*m_entrance, may_wait);
      if (!admitted) return false;
      m_launcher.allow_batches(defers());
      if (code.try_run(command, arguments_for(command, code), m_launcher, !is_capturing())) break;
      admitted.unlock();
      if (!try_load([&] { code.compile(command); }, may_wait)) return false;
    }
    m_start = nullptr;
    if (command.result != nullptr && enabled(optimisation::result_prefetch)) fetch_meanwhile(command.result);
    return true;
  }

  bool try_replay(const captured_graph& commands, bool may_wait) {
    const auto admitted = m_gpu.loads.admit_launch(*m_entrance, may_wait);
    if (!admitted) return false;
    commands.launch(m_stream);
    m_launcher.break_chain();
    m_start = nullptr;
    return true;
  }

  bool try_copy(const transfer& box, bool may_wait) {
    const bool capturing = is_capturing();
    if (!capturing && waits_for_stream(box)) {
      if (!try_drain(may_wait, box.extent[0])) return false;
      m_gpu.pageable_copies.prepare(box.destination, box.source, box.extent[0]);
      restart_clock();
    }
    m_start = nullptr;
    // A replay would find other bytes in the staging buffers.
    copy_box(box, m_stream, capturing ? nullptr : &m_gpu.pageable_copies);
    return true;
  }

  bool try_fill(const fill_plan& plan, bool may_wait) {
    if (m_gpu.fills.lacks_kernel_for(plan) && !try_load([this] { m_gpu.fills.load_kernel(); }, may_wait)) return false;
    const bool capturing = is_capturing();
    if (!capturing && plan.waits_for_stream()) {
      if (!try_drain(may_wait)) return false;
      restart_clock();
    }
    m_start = nullptr;
    m_gpu.fills.fill(plan, m_stream, capturing);
    return true;
  }

  /// Copies through the download buffer, which is free whenever the backlog is empty. Returns false, having done
  /// nothing, for a copy that does not suit it.
  bool download(const transfer& box) {
    const void* const landed = m_downloads.start(box, m_stream);
    if (landed == nullptr) return false;
    const auto deliver = [this, box, landed](bool may_wait) {
      if (!try_drain(may_wait)) return false;
      std::memcpy(box.destination, landed, box.extent[0]);
      return true;
    };
    if (!deliver(false)) defer([deliver] { deliver(true); });
    return true;
  }

  /// Prefetches a reduction's variable while the kernel runs. The host has usually touched it last, and a page fault on
  /// it would add 0.1 ms to the kernel's end.
  void fetch_meanwhile(const void* result) {
    if (!m_gpu.managed.is_concurrent || m_gpu.results.is_on_host(result) || place_of(result) != place::managed) return;
    if (m_side_stream == nullptr) m_side_stream = make_stream();
    prefetch_to(m_gpu.primary.device(), result, 1, m_side_stream.get());
  }

  gpu& m_gpu;
  std::shared_ptr<load_gate::entrance> m_entrance = m_gpu.loads.join();
  batching_launcher m_launcher;
  owned_stream m_side_stream;
  download_buffer m_downloads;
  input_record_buffer m_input_records;
  pacer m_pacer{m_gpu.versions, m_gpu.loads, *m_entrance, m_stream, m_launcher};
};

std::unique_ptr<stream> wrap(gpu& where, owned_stream made) {
  CUstream stream = made.get();
  return std::make_unique<cuda_stream>(where, stream, std::move(made));
}

} // namespace

std::unique_ptr<stream> make_high_priority_stream(gpu& where) {
  const context_scope scope(where.primary);
  int greatest = 0;
  FALX_CUDA(cuCtxGetStreamPriorityRange, nullptr, &greatest);
  CUstream stream = nullptr;
  FALX_CUDA(cuStreamCreateWithPriority, &stream, CU_STREAM_NON_BLOCKING, greatest);
  return wrap(where, owned_stream(stream));
}

std::unique_ptr<stream> make_stream(gpu& where, CUstream adopted) {
  const context_scope scope(where.primary);
  if (adopted == nullptr) return wrap(where, make_stream());
  CUcontext owner = nullptr;
  FALX_CUDA(cuStreamGetCtx, adopted, &owner);
  if (owner != where.primary.handle())
    fail(sycl::errc::invalid, "the CUDA stream does not belong to the primary context of GPU {}",
         where.primary.device());
  return std::make_unique<cuda_stream>(where, adopted, nullptr);
}

} // namespace falx::backends::cuda
