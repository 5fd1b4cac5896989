#include "backends/cuda/batch_permit.hpp"

#include "backends/cuda/batching_launcher.hpp"

#include <link.h>

#include <algorithm>

namespace falx::backends::cuda {
namespace {

/// The CUDA runtime, and the libraries that hold a copy of it.
constexpr std::string_view library_names[] = {"libcudart", "libcublas",   "libcudnn",    "libcufft",
                                              "libcurand", "libcusolver", "libcusparse", "libnccl"};

bool is_nvidias(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(library_names, [name](std::string_view start) { return name.starts_with(start); });
}

struct search {
  std::uint64_t loads_before;
  std::uint64_t loads = 0;
  bool has_found = false;
};

/// Ends the search at once if no library has been loaded since the last one.
int visit_library(dl_phdr_info* library, std::size_t /*size*/, void* state) {
  search& so_far = *static_cast<search*>(state);
  so_far.loads = library->dlpi_adds;
  if (so_far.loads == so_far.loads_before) return 1;
  so_far.has_found = is_nvidias(library->dlpi_name);
  return so_far.has_found ? 1 : 0;
}

} // namespace

bool batch_permit::renew() {
  search libraries{m_loads_seen};
  dl_iterate_phdr(visit_library, &libraries);
  if (libraries.has_found || m_context.was_already_open())
    m_holds = false;
  else if (libraries.loads != libraries.loads_before)
    m_loads_seen = libraries.loads;
  return m_holds;
}

void batch_permit::revoke() {
  if (forked() || m_is_revoked) return;
  const std::scoped_lock lock(m_mutex);
  m_holds = false;
  for (batching_launcher* each : m_launchers) each->try_flush(true);
  m_is_revoked = true;
}

void batch_permit::add(batching_launcher& launcher) {
  const std::scoped_lock lock(m_mutex);
  m_launchers.push_back(&launcher);
}

void batch_permit::remove(batching_launcher& launcher) {
  const std::scoped_lock lock(m_mutex);
  std::erase(m_launchers, &launcher);
}

} // namespace falx::backends::cuda
