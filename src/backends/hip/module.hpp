#pragma once

#include "backends/hip/calls.hpp"

#include <map>
#include <mutex>

namespace falx::backends::hip {

/// A code object that is loaded on one GPU.
class module {
public:
  module(const context& where, std::string_view code_object);
  module(const module&) = delete;
  module& operator=(const module&) = delete;
  /// Waits for the GPU, which may still be running this code.
  ~module();

  hipModule_t handle() const { return m_handle; }

private:
  const context& m_context;
  hipModule_t m_handle = nullptr;
};

/// The modules of one GPU. A code object holds many kernels, which share one module while any of them is loaded.
class module_cache {
public:
  struct function {
    std::shared_ptr<const module> owner;
    hipFunction_t handle = nullptr;
  };

  explicit module_cache(const context& where) : m_context(where) {}

  /// The GPU must be current.
  function find(std::string_view code_object, const std::string& symbol);
  /// Returns null for a function of the user's, because HIP does not tell a function's module.
  hipModule_t module_of(hipFunction_t handle);

private:
  /// Each has a mutex of its own, so that a load holds up only the threads that need the same code object.
  struct entry {
    std::mutex loading;
    std::weak_ptr<const module> loaded;
  };

  std::shared_ptr<const module> load(std::string_view code_object);

  const context& m_context;
  std::mutex m_mutex;
  std::map<const char*, entry> m_entries;
  std::map<hipFunction_t, std::weak_ptr<const module>> m_owners;
};

} // namespace falx::backends::hip
