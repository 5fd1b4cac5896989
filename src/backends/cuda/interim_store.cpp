#include "backends/cuda/interim_store.hpp"

namespace falx::backends::cuda {
namespace {

// A library may hold thousands of kernels, of which a run launches few. So each miss starts only so many modules for
// each thread, and a process stops at a total size of PTX. A large module would hold up the exit for too long.
constexpr unsigned modules_per_thread = 8;
constexpr std::size_t most_ahead_bytes = 16 << 20;
constexpr std::size_t largest_module = 256 << 10;

} // namespace

void interim_store::note_hit() {
  cache expected = cache::unknown;
  m_cache.compare_exchange_strong(expected, cache::warm);
}

void interim_store::note_miss(const kernel_origin& origin) {
  m_cache = cache::cold;
  if (origin.for_each_other == nullptr) return;
  unsigned left = modules_per_thread * compilation::most_threads();
  origin.for_each_other(*origin.kernel, m_device, [&](const kernel_source& other) {
    const auto flags = image::ptx_flags::decode(other.code.flags);
    const auto consider = [&](const auto& built) {
      if (left == 0 || !flags.has_pinned_results || (built.machine_code && takes_machine_code())) return;
      if (compile_ahead(other.modules[built.index], flags)) --left;
    };
    std::ranges::for_each(other.code.alternatives, consider);
    consider(other.code);
    return left != 0;
  });
}

bool interim_store::compile_ahead(std::string_view module, const image::ptx_flags& flags) {
  const std::scoped_lock lock(m_mutex);
  if (module.size() > largest_module || m_ahead_bytes > most_ahead_bytes || m_ahead.contains(module.data()))
    return false;
  m_ahead_bytes += module.size();
  m_ahead[module.data()] =
      compilation::start(m_context, std::string(module), {.keep_line_numbers = flags.has_line_numbers});
  return true;
}

std::shared_ptr<compiled_ptx> interim_store::take(std::string_view module) {
  std::unique_lock lock(m_mutex);
  const std::shared_ptr<compilation> job = std::move(m_ahead[module.data()]);
  lock.unlock();
  // Another library may have been loaded where a closed one was.
  if (job == nullptr || job->ptx() != module) return nullptr;
  job->finish_or_drop();
  return job->result();
}

} // namespace falx::backends::cuda
