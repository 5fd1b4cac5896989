#include "backends/cuda/module.hpp"

#include "support/driver_scope.hpp"

#include <sycl/exception.hpp>

#include <cstdint>
#include <vector>

namespace falx::backends::cuda {

module::module(context& where, std::string_view ptx, const options& settings) :m_context(where) {
  std::vector<CUjit_option> names;
  std::vector<void*> values;
  const auto set = [&](CUjit_option option, std::uintptr_t value) {
    names.push_back(option);
    values.push_back(reinterpret_cast<void*>(value));
  };
  char log[8192] = {};
  set(CU_JIT_ERROR_LOG_BUFFER, reinterpret_cast<std::uintptr_t>(log));
  set(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, sizeof log - 1);
  if (settings.register_limit != 0) set(CU_JIT_MAX_REGISTERS, settings.register_limit);
  if (settings.keep_line_numbers) set(CU_JIT_GENERATE_LINE_INFO, 1);

  const context_scope scope(where);
  const support::driver_scope starting;
  const CUresult result = driver().cuModuleLoadDataEx(&m_handle, ptx.data(), names.size(), names.data(), values.data());
  if (result == CUDA_SUCCESS) return;
  const bool advises = result == CUDA_ERROR_INVALID_PTX && !settings.advice.empty();
  raise(result, "cuModuleLoadDataEx", advises ? log + ('\n' + settings.advice) : log);
}

module::~module() {
  try {
    const context_scope scope(m_context);
    driver().cuCtxSynchronize();
    driver().cuModuleUnload(m_handle);
  } catch (const sycl::exception&) {
    // After a fork or at exit the context cannot be used, and its modules are freed with it.
  }
}

CUfunction module::function(const char* symbol) const {
  const context_scope scope(m_context);
  CUfunction result = nullptr;
  const CUresult found = driver().cuModuleGetFunction(&result, m_handle, symbol);
  if (found != CUDA_SUCCESS) raise(found, "cuModuleGetFunction", symbol);
  return result;
}

} // namespace falx::backends::cuda
