// This compiles only if the lists from which Falx declares HIP agree with ROCm's own headers.

#include "backends/hip/names.hpp"

#include <hip/hip_runtime_api.h>
#include <sycl/backend/hip.hpp>

#include <cstddef>

#define CHECK_VALUE(name, value) static_assert(name == value);
#define CHECK_ENUMERATION(type, list)                                                                                  \
  static_assert(sizeof(type) == sizeof(unsigned));                                                                     \
  list(CHECK_VALUE)
FALX_HIP_ENUMERATIONS(CHECK_ENUMERATION)
FALX_HIP_FLAGS(CHECK_VALUE)

// The cast shows that the function exists. It could match one of HIP's templates, but the declaration cannot.
#define CHECK_FUNCTION(result, name, ...)                                                                              \
  static_assert(sizeof(static_cast<result (*)(__VA_ARGS__)>(&name)) != 0);                                             \
  extern "C" result name(__VA_ARGS__);
FALX_HIP_FUNCTIONS(CHECK_FUNCTION)
FALX_HIP_FUNCTIONS_SINCE_5_2(CHECK_FUNCTION)
#if HIP_VERSION >= 50500000
FALX_HIP_FUNCTIONS_SINCE_5_5(CHECK_FUNCTION)
#endif

#if HIP_VERSION_MAJOR >= 6
using properties = falx::backends::hip::rocm_6_properties;
CHECK_FUNCTION(hipError_t, hipGetDevicePropertiesR0600, hipDeviceProp_t*, int)
#else
using properties = falx::backends::hip::rocm_5_properties;
CHECK_FUNCTION(hipError_t, hipGetDeviceProperties, hipDeviceProp_t*, int)
#endif
static_assert(sizeof(properties) == sizeof(hipDeviceProp_t) && alignof(properties) == alignof(hipDeviceProp_t));
static_assert(offsetof(properties, gcnArchName) == offsetof(hipDeviceProp_t, gcnArchName));
static_assert(sizeof(hipUUID) == 16);

using types = falx::detail::hip_types;
static_assert(std::is_same_v<void(types::device, types::context, types::queue, types::event, types::memory),
                             void(hipDevice_t, hipCtx_t, hipStream_t, hipEvent_t, hipDeviceptr_t)>);
static_assert(std::is_same_v<void(types::kernel, types::program, types::graph),
                             void(hipFunction_t, hipModule_t, hipGraph_t)>);
