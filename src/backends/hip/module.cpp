#include "backends/hip/module.hpp"

#include "support/driver_scope.hpp"

namespace falx::backends::hip {

module::module(const context& where, std::string_view code_object) :m_context(where) {
  const support::driver_scope starting;
  const relaxed_capture_scope relaxed;
  FALX_HIP(hipModuleLoadData, &m_handle, code_object.data());
}

module::~module() {
  if (forked()) return;
  // These are the calls of a `context_scope`, which would throw.
  int current = m_context.ordinal;
  driver().hipGetDevice(&current);
  driver().hipSetDevice(m_context.ordinal);
  driver().hipDeviceSynchronize();
  driver().hipModuleUnload(m_handle);
  driver().hipSetDevice(current);
}

module_cache::function module_cache::find(std::string_view code_object, const std::string& symbol) {
  function found{load(code_object)};
  const hipError_t result = driver().hipModuleGetFunction(&found.handle, found.owner->handle(), symbol.c_str());
  if (result != hipSuccess) raise(result, "hipModuleGetFunction", symbol);
  const std::scoped_lock lock(m_mutex);
  m_owners[found.handle] = found.owner;
  return found;
}

hipModule_t module_cache::module_of(hipFunction_t handle) {
  std::unique_lock lock(m_mutex);
  const auto known = m_owners.find(handle);
  const std::shared_ptr<const module> owner = known != m_owners.end() ? known->second.lock() : nullptr;
  lock.unlock();
  return owner != nullptr ? owner->handle() : nullptr;
}

std::shared_ptr<const module> module_cache::load(std::string_view code_object) {
  std::unique_lock lock(m_mutex);
  entry& known = m_entries[code_object.data()];
  lock.unlock();
  const std::scoped_lock loading(known.loading);
  std::shared_ptr<const module> loaded = known.loaded.lock();
  if (loaded == nullptr) known.loaded = loaded = std::make_shared<const module>(m_context, code_object);
  return loaded;
}

} // namespace falx::backends::hip
