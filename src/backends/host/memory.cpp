#include "backends/host/memory.hpp"

#include "backends/host/architecture.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace falx::backends::host {
namespace {

/// `huge_page` is a multiple of every page size. Where huge pages are larger than that, the system uses them only for
/// those that lie wholly within the array.
bool wants_huge_pages(std::size_t bytes) { return bytes >= 2 * huge_page; }

/// Arrays that all start on a huge page would compete for the same cache sets, so each starts a little further in.
std::size_t next_stagger(std::size_t alignment) {
  constexpr std::size_t step = 4096 + 1024 + image::host_memory_alignment;
  constexpr std::size_t steps = 32;
  static constinit std::atomic<std::size_t> count{0};
  return count.fetch_add(1, std::memory_order_relaxed) % steps * step / alignment * alignment;
}

} // namespace

void* allocate_memory(std::size_t bytes, std::size_t alignment) {
  alignment = std::max(alignment, image::host_memory_alignment);
  void* memory = nullptr;
  if (!wants_huge_pages(bytes)) return posix_memalign(&memory, alignment, bytes) == 0 ? memory : nullptr;

  const std::size_t stagger = next_stagger(alignment);
  if (bytes > SIZE_MAX - stagger || posix_memalign(&memory, std::max(alignment, huge_page), stagger + bytes) != 0)
    return nullptr;
  madvise(memory, stagger + bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(memory) + stagger;
}

void release_memory(void* memory, std::size_t bytes) {
  std::free(wants_huge_pages(bytes) ? __builtin_align_down(memory, huge_page) : memory);
}

} // namespace falx::backends::host
