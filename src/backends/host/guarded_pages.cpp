#include "backends/host/guarded_pages.hpp"

#include <sys/mman.h>

namespace falx::backends::host {
namespace {

constexpr std::size_t guard_bytes = 64 << 10; // A multiple of every page size.

} // namespace

bool guarded_pages::grow(std::size_t bytes) noexcept {
  unmap();
  bytes = (bytes + guard_bytes - 1) / guard_bytes * guard_bytes;
  void* mapping = mmap(nullptr, bytes + 2 * guard_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) return false;
  begin_ = static_cast<std::byte*>(mapping) + guard_bytes;
  bytes_ = bytes;
  if (mprotect(begin_, bytes, PROT_READ | PROT_WRITE) == 0) return true;
  unmap();
  return false;
}

void guarded_pages::unmap() noexcept {
  if (begin_ != nullptr) munmap(begin_ - guard_bytes, bytes_ + 2 * guard_bytes);
  begin_ = nullptr;
  bytes_ = 0;
}

} // namespace falx::backends::host
