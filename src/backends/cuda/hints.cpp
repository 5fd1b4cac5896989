#include "backends/cuda/hints.hpp"

#include "backends/cuda/context.hpp"

namespace falx::backends::cuda {
namespace {

/// These two results say that the memory or the GPU does not take such hints.
void check_hint(CUresult result, std::string_view call) {
  if (result != CUDA_ERROR_INVALID_VALUE && result != CUDA_ERROR_INVALID_DEVICE) check(result, call);
}

} // namespace

void prefetch_to(CUdevice device, const void* memory, std::uint64_t bytes, CUstream stream) {
  check_hint(driver().cuMemPrefetchAsync(address_of(memory), bytes, device, stream), "cuMemPrefetchAsync");
}

void prefer_host(const void* memory, bool preferred) {
  constexpr CUdevice host = -1; // CU_DEVICE_CPU
  const relaxed_capture_scope relaxed;
  const CUmem_advise advice = preferred ? CU_MEM_ADVISE_SET_PREFERRED_LOCATION : CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION;
  check_hint(driver().cuMemAdvise(address_of(memory), 1, advice, host), "cuMemAdvise");
}

void advise_for(CUdevice device, const void* memory, std::uint64_t bytes, int advice) {
  const auto give = [&](CUmem_advise which) {
    check_hint(driver().cuMemAdvise(address_of(memory), bytes, which, device), "cuMemAdvise");
  };
  if (advice == 0) {
    give(CU_MEM_ADVISE_UNSET_READ_MOSTLY);
    give(CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION);
    give(CU_MEM_ADVISE_UNSET_ACCESSED_BY);
  } else if (static_cast<unsigned>(advice) <= CU_MEM_ADVISE_UNSET_ACCESSED_BY) {
    give(static_cast<CUmem_advise>(advice));
  }
}

} // namespace falx::backends::cuda
