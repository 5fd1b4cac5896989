#include "machine.hpp"

#include "state.hpp"

#include <sys/mman.h>

#include <cstdlib>

namespace stand_in_cuda {
namespace {

using kernel_set = std::set<std::uint64_t>;

/// The state's mutex guards it.
struct managed_state {
  void protect() const {
    const int access = unfinished.empty() || gpu_accesses != 0 ? PROT_READ | PROT_WRITE : PROT_NONE;
    for (const auto& [start, bytes] : mappings) mprotect(start, bytes, access);
  }

  std::map<void*, std::size_t> mappings;
  std::uint64_t launches = 0;
  kernel_set unfinished;
  /// The kernels that are known to have ended once a stream or an event has been waited for.
  std::map<const void*, kernel_set> covered;
  int gpu_accesses = 0;
};

[[clang::no_destroy]] managed_state managed;
constinit std::atomic<machine> current = machine::usual;

void change(const auto& edit) {
  if (has_concurrent_managed_access()) return;
  const std::scoped_lock lock(the_state().mutex);
  edit();
  managed.protect();
}

} // namespace

machine this_machine() { return current; }

void read_machine() {
  const std::map<std::string_view, machine> names{
      {"", machine::usual}, {"wsl", machine::wsl}, {"orin", machine::orin}, {"thor", machine::thor}};
  const char* const name = std::getenv("STAND_IN_CUDA_MACHINE");
  change([] { managed.unfinished.clear(); });
  current = names.at(name != nullptr ? name : "");
}

void* map_guarded(std::size_t bytes) {
  void* const memory = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  change([&] { managed.mappings[memory] = bytes; });
  return memory;
}

bool unmap_guarded(void* memory) {
  const auto found = managed.mappings.extract(memory);
  return !found.empty() && munmap(memory, found.mapped()) == 0;
}

void run_on_gpu(const std::function<void()>& effect) {
  change([] { ++managed.gpu_accesses; });
  effect();
  change([] { --managed.gpu_accesses; });
}

void start_kernel_in(const void* stream) {
  change([&] {
    managed.unfinished.insert(++managed.launches);
    managed.covered[stream].insert(managed.launches);
  });
}

void order_after(const void* later, const void* earlier, bool keeps_own) {
  change([&] {
    if (!keeps_own) managed.covered.erase(later);
    for (const std::uint64_t kernel : managed.covered[earlier])
      if (managed.unfinished.contains(kernel)) managed.covered[later].insert(kernel);
  });
}

void learn_end_of(const void* waited_for) {
  change([&] {
    for (const std::uint64_t kernel : std::exchange(managed.covered[waited_for], {})) managed.unfinished.erase(kernel);
  });
}

void forget_order_of(const void* destroyed) {
  change([&] { managed.covered.erase(destroyed); });
}

} // namespace stand_in_cuda
