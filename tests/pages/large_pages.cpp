// Preloaded into a program, this makes the system seem to have pages of STAND_IN_PAGE_KIB. Each call rounds its length
// up to those as Linux does, and an address that Linux would refuse ends the program.

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace {

std::size_t page_bytes() {
  static const std::size_t bytes = std::strtoul(std::getenv("STAND_IN_PAGE_KIB"), nullptr, 10) << 10;
  return bytes;
}

std::size_t whole_pages(std::size_t bytes) { return __builtin_align_up(bytes, page_bytes()); }

void* aligned(void* address, const char* call) {
  if (__builtin_is_aligned(address, page_bytes())) return address;
  std::fprintf(stderr, "%s got %p, which is not on a page of %zu bytes\n", call, address, page_bytes());
  std::abort();
}

} // namespace

#define NEXT(name) reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" {

[[gnu::visibility("default")]] long sysconf(int name) noexcept {
  const auto page = static_cast<long>(page_bytes());
  if (name == _SC_PAGESIZE) return page;
  const long answer = NEXT(sysconf)(name);
  return name == _SC_PHYS_PAGES ? answer / (page / NEXT(sysconf)(_SC_PAGESIZE)) : answer;
}

/// It finds room with a page to spare, and keeps the aligned part.
[[gnu::visibility("default")]] void* mmap(void* start, std::size_t bytes, int protection, int flags, int file,
                                          off_t offset) noexcept {
  bytes = whole_pages(bytes);
  if ((flags & MAP_FIXED) != 0) return NEXT(mmap)(aligned(start, "mmap"), bytes, protection, flags, file, offset);
  void* const room = NEXT(mmap)(nullptr, bytes + page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) return room;
  auto* const first = static_cast<char*>(room);
  char* const kept = __builtin_align_up(first, page_bytes());
  if (kept != first) syscall(SYS_munmap, first, kept - first);
  syscall(SYS_munmap, kept + bytes, first + page_bytes() - kept);
  return NEXT(mmap)(kept, bytes, protection, flags | MAP_FIXED, file, offset);
}

[[gnu::visibility("default")]] int munmap(void* start, std::size_t bytes) noexcept {
  return NEXT(munmap)(aligned(start, "munmap"), whole_pages(bytes));
}

[[gnu::visibility("default")]] int mprotect(void* start, std::size_t bytes, int protection) noexcept {
  return NEXT(mprotect)(aligned(start, "mprotect"), whole_pages(bytes), protection);
}

[[gnu::visibility("default")]] int madvise(void* start, std::size_t bytes, int advice) noexcept {
  return NEXT(madvise)(aligned(start, "madvise"), whole_pages(bytes), advice);
}

[[gnu::visibility("default")]] int mincore(void* start, std::size_t bytes, unsigned char* is_resident) noexcept {
  return NEXT(mincore)(aligned(start, "mincore"), bytes, is_resident);
}

} // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
