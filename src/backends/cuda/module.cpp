#include "backends/cuda/module.hpp"

#include "support/driver_scope.hpp"

#include <sycl/exception.hpp>

#include <cstdint>
#include <cstdlib>
#include <vector>

namespace falx::backends::cuda {
namespace {

constinit std::atomic<std::uint64_t> unloads = 0;

/// The options of one compile, as the driver takes them.
class jit_options {
public:
  explicit jit_options(const module::options& settings) : m_advice(settings.advice) {
    set(CU_JIT_ERROR_LOG_BUFFER, reinterpret_cast<std::uintptr_t>(m_log));
    set(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, sizeof m_log - 1);
    if (settings.register_limit != 0) set(CU_JIT_MAX_REGISTERS, settings.register_limit);
    if (settings.keep_line_numbers) set(CU_JIT_GENERATE_LINE_INFO, 1);
  }
  jit_options(const jit_options&) = delete;

  /// Throws, with the driver's log, if the compile failed.
  void check(CUresult result, std::string_view call) const {
    if (result == CUDA_SUCCESS) return;
    const bool advises = result == CUDA_ERROR_INVALID_PTX && !m_advice.empty();
    raise(result, call, advises ? m_log + ('\n' + m_advice) : m_log);
  }

  std::vector<CUjit_option> names;
  std::vector<void*> values;

private:
  void set(CUjit_option option, std::uintptr_t value) {
    names.push_back(option);
    values.push_back(reinterpret_cast<void*>(value));
  }

  std::string m_advice;
  char m_log[8192] = {};
};

} // namespace

module::module(context& where, std::string_view ptx, const options& settings) :m_context(where) {
  jit_options given(settings);
  const context_scope scope(where);
  const support::driver_scope starting;
  given.check(
      driver().cuModuleLoadDataEx(&m_handle, ptx.data(), given.names.size(), given.names.data(), given.values.data()),
      "cuModuleLoadDataEx");
}

std::unique_ptr<module> module::from_machine_code(context& where, std::string_view code) try {
  return std::make_unique<module>(where, code);
} catch (const sycl::exception&) {
  // Drivers differ in how they refuse. Any other fault recurs when the PTX is loaded instead.
  return nullptr;
}

std::uint64_t module::unload_count() { return unloads; }

module::~module() {
  ++unloads;
  try {
    const context_scope scope(m_context);
    driver().cuCtxSynchronize();
    if (m_handle != nullptr) driver().cuModuleUnload(m_handle);
  } catch (const sycl::exception&) {
    // After a fork or at exit the context cannot be used, and its modules are freed with it.
  }
}

CUfunction module::function(const char* symbol) const {
  const context_scope scope(m_context);
  if (m_compiled != nullptr) return m_compiled->function(symbol);
  CUfunction result = nullptr;
  const CUresult found = driver().cuModuleGetFunction(&result, m_handle, symbol);
  if (found != CUDA_SUCCESS) raise(found, "cuModuleGetFunction", symbol);
  return result;
}

bool compiled_ptx::is_supported() {
  const api& calls = driver();
  if (calls.cuLibraryLoadData == nullptr || calls.cuModuleGetLoadingMode == nullptr) return false;
  // With either kind of eager loading, the driver loads a library into every context at once.
  const char* const data_loading = std::getenv("CUDA_MODULE_DATA_LOADING");
  CUmoduleLoadingMode mode{};
  FALX_CUDA(cuModuleGetLoadingMode, &mode);
  return mode == CU_MODULE_LAZY_LOADING && (data_loading == nullptr || data_loading == std::string_view("LAZY"));
}

compiled_ptx::compiled_ptx(context& where, std::string_view ptx, const module::options& settings) {
  jit_options given(settings);
  const context_scope scope(where);
  const relaxed_capture_scope relaxed;
  const support::driver_scope starting;
  CUlibrary made = nullptr;
  given.check(driver().cuLibraryLoadData(&made, ptx.data(), given.names.data(), given.values.data(), given.names.size(),
                                         nullptr, nullptr, 0),
              "cuLibraryLoadData");
  m_library.reset(made);
}

CUfunction compiled_ptx::function(const char* symbol) const {
  const support::driver_scope starting;
  CUkernel kernel = nullptr;
  FALX_CUDA(cuLibraryGetKernel, &kernel, m_library.get(), symbol);
  CUfunction result = nullptr;
  FALX_CUDA(cuKernelGetFunction, &result, kernel);
  return result;
}

} // namespace falx::backends::cuda
