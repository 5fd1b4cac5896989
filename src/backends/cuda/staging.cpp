#include "backends/cuda/staging.hpp"

#include "backends/cuda/place.hpp"
#include "support/optimisations.hpp"

#include <algorithm>
#include <cstring>
#include <future>
#include <sched.h>

namespace falx::backends::cuda {
namespace {

// Measured by the pageable copies of bench/, on an H100.
constexpr std::uint64_t slot_bytes = 1 << 20;
constexpr std::uint64_t smallest_staged_copy = 2 << 20;
/// Allocating the buffers takes some milliseconds, which smaller copies repay only if they keep coming.
constexpr std::uint64_t bytes_to_earn_slots = 16 << 20;
constexpr unsigned max_threads = 6;

unsigned thread_count() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return max_threads;
  return std::min<unsigned>(CPU_COUNT(&allowed), max_threads);
}

bool suits_staging(const void* destination, const void* source, std::uint64_t bytes) {
  if (bytes < smallest_staged_copy || !enabled(support::optimisation::staged_copies)) return false;
  const place from = place_of(source);
  const place to = place_of(destination);
  return (from == place::pageable && to == place::device) || (from == place::device && to == place::pageable);
}

} // namespace

struct staging::job {
  std::byte* destination;
  const std::byte* source;
  std::uint64_t bytes;
  std::uint64_t piece_bytes;
  CUstream stream;
  std::atomic<std::uint64_t> taken = 0;

  struct piece {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0; ///< 0 once none is left.
  };

  piece take() {
    const std::uint64_t offset = std::min(taken.fetch_add(piece_bytes), bytes);
    return {offset, std::min(piece_bytes, bytes - offset)};
  }
};

bool staging::copy(void* destination, const void* source, std::uint64_t bytes, CUstream stream) {
  if (m_bytes_seen < bytes_to_earn_slots || !suits_staging(destination, source, bytes)) return false;
  const bool up = place_of(source) == place::pageable;
  const std::unique_lock lock(m_mutex, std::try_to_lock);
  if (!lock.owns_lock() || !make_slots()) return false;

  // Earlier commands may still be writing the source.
  if (up) FALX_CUDA(cuStreamSynchronize, stream);
  // Each thread gets at least two pieces, so that it copies one while the GPU moves the other.
  const std::uint64_t slots = std::min<std::uint64_t>(m_slots.size(), 2 * (bytes / slot_bytes));
  const std::uint64_t piece_bytes = bytes < slots * slot_bytes ? slot_bytes / 2 : slot_bytes;
  job work{static_cast<std::byte*>(destination), static_cast<const std::byte*>(source), bytes, piece_bytes, stream};
  const auto share = [&](std::size_t first_slot) {
    const context_scope scope(m_context);
    up ? upload(work, &m_slots[first_slot]) : download(work, &m_slots[first_slot]);
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t first_slot = 2; first_slot < slots; first_slot += 2)
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, share, first_slot));
  share(0);
  for (std::future<void>& helper : helpers) helper.get();
  return true;
}

void staging::prepare(const void* destination, const void* source, std::uint64_t bytes) {
  if (!suits_staging(destination, source, bytes) || (m_bytes_seen += bytes) < bytes_to_earn_slots) return;
  if (const std::unique_lock lock(m_mutex, std::try_to_lock); lock.owns_lock()) make_slots();
}

bool staging::make_slots() {
  if (!m_slots.empty()) return true;
  const unsigned threads = thread_count();
  if (threads < 2) return false;
  void* pinned = nullptr;
  const CUresult result = driver().cuMemHostAlloc(&pinned, 2 * threads * slot_bytes, CU_MEMHOSTALLOC_PORTABLE);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) return false;
  check(result, "cuMemHostAlloc");
  m_pinned.reset(pinned);
  std::vector<slot> slots;
  for (unsigned i = 0; i < 2 * threads; ++i)
    slots.push_back({static_cast<std::byte*>(pinned) + i * slot_bytes, make_event(false)});
  m_slots = std::move(slots);
  return true;
}

void staging::upload(job& work, slot* pair) {
  unsigned turn = 0;
  for (job::piece part = work.take(); part.bytes != 0; part = work.take(), turn ^= 1) {
    const slot& via = pair[turn];
    FALX_CUDA(cuEventSynchronize, via.idle.get());
    std::memcpy(via.memory, work.source + part.offset, part.bytes);
    FALX_CUDA(cuMemcpyAsync, address_of(work.destination + part.offset), address_of(via.memory), part.bytes,
              work.stream);
    FALX_CUDA(cuEventRecord, via.idle.get(), work.stream);
  }
}

void staging::download(job& work, slot* pair) {
  const auto request = [&](const slot& via) {
    const job::piece part = work.take();
    if (part.bytes == 0) return part;
    // An upload on another stream may not have finished with it.
    FALX_CUDA(cuEventSynchronize, via.idle.get());
    FALX_CUDA(cuMemcpyAsync, address_of(via.memory), address_of(work.source + part.offset), part.bytes, work.stream);
    FALX_CUDA(cuEventRecord, via.idle.get(), work.stream);
    return part;
  };
  unsigned turn = 0;
  for (job::piece part = request(pair[0]); part.bytes != 0; turn ^= 1) {
    const job::piece next = request(pair[turn ^ 1]);
    FALX_CUDA(cuEventSynchronize, pair[turn].idle.get());
    std::memcpy(work.destination + part.offset, pair[turn].memory, part.bytes);
    part = next;
  }
}

} // namespace falx::backends::cuda
