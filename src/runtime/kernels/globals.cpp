#include "runtime/kernels/globals.hpp"

#include "runtime/scheduler/scheduler.hpp"

#include <dlfcn.h>

namespace falx::detail {
namespace {

using copy_map = std::map<std::pair<const void*, const device_state*>, pooled_memory>;

constinit std::mutex mutex;

copy_map& copies() {
  [[clang::no_destroy]] static copy_map instance;
  return instance;
}

const void* library_of(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
}

/// In a stream of its own, so that it waits for no other work.
pooled_memory make_copy(device_state& device, const void* variable, std::size_t bytes) {
  pooled_memory copy(device, bytes, "a device_global");
  const auto upload = command::make(nullptr);
  schedule({upload,
            {},
            {copy_work{rows_at(copy.address(), bytes), rows_at(variable, bytes)}},
            std::make_shared<stream_set>(device, true)});
  if (const std::exception_ptr failure = upload->wait()) std::rethrow_exception(failure);
  return copy;
}

} // namespace

void* global_on(device_state& device, const void* variable, std::size_t bytes) {
  const std::lock_guard lock(mutex);
  auto found = copies().find({variable, &device});
  if (found == copies().end())
    found = copies().emplace(std::pair(variable, &device), make_copy(device, variable, bytes)).first;
  return found->second.address();
}

void forget_globals_of(const void* address_in_library) noexcept {
  const std::lock_guard lock(mutex);
  if (copies().empty()) return;
  const void* library = library_of(address_in_library);
  std::erase_if(copies(), [&](const auto& entry) { return library_of(entry.first.first) == library; });
}

} // namespace falx::detail
