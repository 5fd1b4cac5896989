#include "backends/cuda/batching_launcher.hpp"

#include "support/optimisations.hpp"

#include <pthread.h>

#include <bit>

namespace falx::backends::cuda {
namespace {

using namespace std::chrono_literals;
constexpr auto relaxed = std::memory_order_relaxed;

/// A program that spends longer than this between two launches gains little from cheaper ones.
constexpr std::chrono::microseconds longest_gap = 10us;
/// So many launches of a burst go straight to the driver. The batches then double, so that the GPU has work meanwhile.
constexpr std::uint64_t unbatched_launches = 4;
/// The GPU takes longer to start more blocks than the driver takes to launch them.
constexpr std::uint64_t most_blocks = 8192;
/// The ticks must outlast the filling of any batch. They go on for longer, since waking the thread takes a system call.
constexpr ticker::schedule ticks{"falx-batches", 50us, 100};

/// Such a thread could keep the one that flushes from ever running.
bool runs_in_real_time() {
  int policy = SCHED_OTHER;
  sched_param priority{};
  return pthread_getschedparam(pthread_self(), &policy, &priority) == 0 && priority.sched_priority > 0;
}

} // namespace

batching_launcher::batching_launcher(CUstream stream, const selection::device_description& device, surroundings around)
    : launcher(stream, device), m_around(around), m_ticker(ticks, [this] { return flush_if_overdue(); }) {
  m_around.permit.add(*this);
}

bool batching_launcher::suits_batch(const grid_launch& request) const {
  return m_is_allowed && m_around.permit.holds() && !m_has_failed && enabled(support::optimisation::batched_launches) &&
         !request.is_cooperative && request.start == nullptr && request.shape.block_count() <= most_blocks &&
         !triggers_next(request);
}

void batching_launcher::launch(const grid_launch& request) {
  if (!suits_batch(request)) {
    flush();
    return launcher::launch(request);
  }
  if (clock::now() - m_end_of_last_launch.load(relaxed) > longest_gap) flush();
  const std::uint64_t length = m_burst_length.load(relaxed) + 1;
  m_burst_length.store(length, relaxed);
  const bool is_refused = length == unbatched_launches + 1 && (runs_in_real_time() || !m_around.permit.renew());
  if (is_refused) m_burst_length.store(0, relaxed);
  if ((length <= unbatched_launches || is_refused) && m_count.load(relaxed) == 0) {
    launcher::launch(request);
  } else {
    collect(request);
    if (m_count.load(relaxed) == largest_batch || std::has_single_bit(length) || m_has_failed) issue_collected();
  }
  m_end_of_last_launch.store(clock::now(), relaxed);
}

void batching_launcher::collect(const grid_launch& request) {
  const std::size_t count = m_count.load(relaxed);
  m_collected[count].assign(request);
  m_count.store(count + 1, std::memory_order_release);
  if (count == 0 && !m_ticker.wake()) m_has_failed = true;
}

void batching_launcher::flush() {
  m_burst_length.store(0, relaxed);
  if (m_count.load(relaxed) != 0) issue_collected();
}

bool batching_launcher::try_flush(bool may_wait) {
  m_burst_length.store(0, relaxed);
  if (m_count.load(std::memory_order_acquire) == 0) return true;
  const auto admitted = m_around.gate.admit_launch(m_around.entrance, may_wait);
  if (!admitted) return false;
  note_failure_of([this] {
    const context_scope scope(m_around.where);
    flush();
  });
  // If the context could not be used, the launches have failed.
  m_count.store(0, std::memory_order_release);
  return true;
}

void batching_launcher::close() {
  m_ticker.stop();
  if (forked()) return;
  try_flush(true);
  m_around.permit.remove(*this);
}

bool batching_launcher::flush_if_overdue() {
  if (m_count.load(relaxed) != 0 && clock::now() - m_end_of_last_launch.load(relaxed) > 2 * longest_gap)
    try_flush(true);
  return true;
}

void batching_launcher::issue_collected() {
  std::span<const stored_launch> rest(m_collected.data(), m_count.load(relaxed));
  for (kernel_chain& chain : m_chains) {
    if (rest.size() < chain.length() || !try_prepare(chain, rest.first(chain.length()))) continue;
    note_failure_of([&] { chain.launch(m_stream); });
    break_chain();
    rest = rest.subspan(chain.length());
  }
  for (const stored_launch& each : rest) note_failure_of([&] { launcher::launch(each.view()); });
  m_count.store(0, std::memory_order_release);
}

bool batching_launcher::try_prepare(kernel_chain& chain, std::span<const stored_launch> launches) try {
  if (m_has_failed) return false;
  const relaxed_capture_scope scope;
  chain.prepare(launches);
  return true;
} catch (const std::exception&) {
  // If the fault is a launch's, launching that by itself reports it, and loses none of the others.
  m_has_failed = true;
  return false;
}

void batching_launcher::note_failure_of(const std::function<void()>& work) try { work(); } catch (...) {
  m_around.failures.note_failure(std::current_exception());
}

} // namespace falx::backends::cuda
