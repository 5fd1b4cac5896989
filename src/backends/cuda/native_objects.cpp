#include "backends/cuda/native_objects.hpp"

#include "backends/common/native_launch.hpp"
#include "backends/cuda/kernel_code.hpp"
#include "errors/fail.hpp"

namespace falx::backends::cuda {
namespace {

constexpr unsigned warp_size = 32;
/// A function must opt in to more shared memory than this.
constexpr std::size_t default_shared_bytes = 48 * 1024;

CUfunction function_of(native_handle kernel) { return reinterpret_cast<CUfunction>(kernel); }

/// Returns the size of each parameter, or nothing if the driver is too old to say.
std::optional<std::vector<std::size_t>> parameter_sizes(CUfunction function) {
  if (driver().cuFuncGetParamInfo == nullptr) return {};
  for (std::vector<std::size_t> found;;) {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    const CUresult result = driver().cuFuncGetParamInfo(function, found.size(), &offset, &bytes);
    if (result == CUDA_ERROR_INVALID_VALUE) return found;
    check(result, "cuFuncGetParamInfo");
    found.push_back(bytes);
  }
}

/// The driver reads as many parameters as the function has, whatever it is given, so they are checked here.
void check_parameters(CUfunction function, const std::vector<std::vector<std::byte>>& given) {
  const auto wanted = parameter_sizes(function);
  if (wanted && wanted->size() != given.size())
    fail(sycl::errc::kernel_argument, "the CUDA kernel takes {} arguments, but set_arg gave {}", wanted->size(),
         given.size());
  for (std::size_t i = 0; wanted && i < given.size(); ++i)
    if ((*wanted)[i] != given[i].size())
      fail(sycl::errc::kernel_argument, "argument {} of the CUDA kernel has {} bytes, but set_arg gave {}", i,
           (*wanted)[i], given[i].size());
}

} // namespace

native_kernel::native_kernel(CUfunction function) : m_function(function) {
  max_group_size = attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  sub_group_size = warp_size;
  static_local_bytes = attribute_of(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  private_bytes = attribute_of(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
}

std::uint64_t native_kernel::resident_blocks(std::uint64_t threads, std::uint64_t local_bytes) const {
  int blocks = 0;
  FALX_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, m_function, static_cast<int>(threads), local_bytes);
  return blocks;
}

void native_objects::follow_event(native_handle queue, native_handle event) {
  const context_scope scope(m_primary);
  FALX_CUDA(cuStreamWaitEvent, reinterpret_cast<CUstream>(queue), reinterpret_cast<CUevent>(event), 0);
}

native_kernel_facts native_objects::describe(native_handle kernel) {
  const context_scope scope(m_primary);
  const char* name = "(a CUDA function)";
  if (driver().cuFuncGetName != nullptr) FALX_CUDA(cuFuncGetName, &name, function_of(kernel));
  native_kernel_facts facts{name};
  if (const auto parameters = parameter_sizes(function_of(kernel))) facts.argument_count = parameters->size();
  return facts;
}

native_handle native_objects::program_of(native_handle kernel) {
  const context_scope scope(m_primary);
  CUmodule owner = nullptr;
  FALX_CUDA(cuFuncGetModule, &owner, function_of(kernel));
  return reinterpret_cast<native_handle>(owner);
}

std::unique_ptr<loaded_kernel> native_objects::load(native_handle kernel) {
  const context_scope scope(m_primary);
  return std::make_unique<native_kernel>(function_of(kernel));
}

void native_objects::run(native_handle queue, const native_launch& launch) {
  CUfunction function = function_of(launch.kernel);
  native_parameters parameters(launch, "CUDA");
  check_parameters(function, parameters.values);
  const native_kernel limits(function);
  const grid_plan plan = plan_native(launch, limits.max_group_size);
  expect_one_grid(plan, max_grid, "CUDA");
  const extents& blocks = plan.size;
  const std::array<unsigned, 3>& block = plan.block_size;
  const int shared_bytes = static_cast<int>(launch.local_bytes);
  if (launch.local_bytes + limits.static_local_bytes > default_shared_bytes &&
      shared_bytes > attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES))
    FALX_CUDA(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes);
  FALX_CUDA(cuLaunchKernel, function, blocks[0], blocks[1], blocks[2], block[0], block[1], block[2], shared_bytes,
            reinterpret_cast<CUstream>(queue), parameters.addresses.data(), nullptr);
}

} // namespace falx::backends::cuda
