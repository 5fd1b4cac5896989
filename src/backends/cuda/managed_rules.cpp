#include "backends/cuda/managed_rules.hpp"

#include "backends/cuda/driver.hpp"
#include "errors/fail.hpp"
#include "selection/text.hpp"

#include <cstdlib>

namespace falx::backends::cuda {

shared_backing requested_backing() {
  const char* const setting = std::getenv("FALX_CUDA_MALLOC_SHARED");
  const std::string word = selection::lower_case(selection::unquote(setting != nullptr ? setting : ""));
  if (word.empty() || word == "auto") return shared_backing::automatic;
  if (word == "managed") return shared_backing::managed;
  if (word == "pinned") return shared_backing::pinned;
  fail(sycl::errc::invalid, "FALX_CUDA_MALLOC_SHARED=\"{}\" is not auto, managed or pinned", selection::excerpt(word));
}

managed_rules::managed_rules(CUdevice device, shared_backing requested)
    : is_concurrent(attribute(device, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0),
      backs_shared_memory(requested == shared_backing::automatic ? is_concurrent
                                                                 : requested == shared_backing::managed) {}

} // namespace falx::backends::cuda
