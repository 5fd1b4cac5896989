#include "runtime/kernels/globals.hpp"

#include "runtime/scheduler/scheduler.hpp"

#include <dlfcn.h>

namespace falx::detail {
namespace {

/// One device's copy of one variable.
struct device_copy {
  const void* variable;
  const device_state* device;
  /// Null until the copy is made, and again once the variable's library has been closed.
  std::atomic<char*> address = nullptr;
  /// Guards `memory`. Only the users of this copy wait for its upload.
  std::mutex making;
  std::optional<pooled_memory> memory;
};

/// A hash table by the variable's address, which launches read without a lock.
[[clang::no_destroy]] constinit std::array<growing_list<device_copy>, 61> buckets;
constinit std::mutex adding;

device_copy& entry_for(const device_state& device, const void* variable) {
  auto& bucket = buckets[reinterpret_cast<std::uintptr_t>(variable) % buckets.size()];
  const auto find = [&]() -> device_copy* {
    for (device_copy& each : bucket)
      if (each.variable == variable && each.device == &device) return &each;
    return nullptr;
  };
  if (device_copy* known = find()) return *known;
  const std::lock_guard lock(adding);
  device_copy* known = find();
  return known != nullptr ? *known : bucket.emplace(variable, &device);
}

const void* library_of(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
}

/// The upload has a stream of its own, so that it waits for no other work.
pooled_memory make_copy(device_state& device, const void* variable, std::size_t bytes) {
  pooled_memory copy(device.memory, bytes, "a device_global");
  const auto upload = task::make(nullptr);
  schedule({upload,
            {},
            memory_copy{rows_at(copy.address(), bytes), rows_at(variable, bytes)},
            std::make_shared<stream_set>(device, true)});
  if (const std::exception_ptr failure = upload->wait()) std::rethrow_exception(failure);
  return copy;
}

} // namespace

void* global_on(device_state& device, const void* variable, std::size_t bytes) {
  device_copy& copy = entry_for(device, variable);
  if (char* address = copy.address.load(std::memory_order_acquire)) return address;
  const std::lock_guard lock(copy.making);
  if (!copy.memory) copy.memory.emplace(make_copy(device, variable, bytes));
  return copy.address = copy.memory->address();
}

void forget_globals_of(const void* address_in_library) noexcept {
  for (const auto& bucket : buckets)
    for (device_copy& copy : bucket) {
      if (copy.address == nullptr || library_of(copy.variable) != library_of(address_in_library)) continue;
      const std::lock_guard lock(copy.making);
      copy.address = nullptr;
      copy.memory.reset();
    }
}

} // namespace falx::detail
