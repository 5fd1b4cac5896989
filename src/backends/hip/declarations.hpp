#pragma once

// Declares the part of HIP's API that Falx uses, so that building needs no ROCm.

#include "backends/hip/names.hpp"

using hipCtx_t = struct ihipCtx_t*;
using hipEvent_t = struct ihipEvent_t*;
using hipFunction_t = struct ihipModuleSymbol_t*;
using hipModule_t = struct ihipModule_t*;
using hipStream_t = struct ihipStream_t*;

struct hipUUID {
  char bytes[16];
};

#define FALX_ENUMERATOR(name, value) name = value,
#define FALX_ENUMERATION(type, list) enum type : unsigned { list(FALX_ENUMERATOR) };
FALX_HIP_ENUMERATIONS(FALX_ENUMERATION)
enum : unsigned { FALX_HIP_FLAGS(FALX_ENUMERATOR) };
#undef FALX_ENUMERATION
#undef FALX_ENUMERATOR

extern "C" {
#define FALX_DECLARE(result, name, ...) __attribute__((visibility("default"))) result name(__VA_ARGS__);
FALX_HIP_FUNCTIONS(FALX_DECLARE)
FALX_HIP_FUNCTIONS_SINCE_5_2(FALX_DECLARE)
FALX_HIP_FUNCTIONS_SINCE_5_5(FALX_DECLARE)
FALX_DECLARE(hipError_t, hipGetDeviceProperties, falx::backends::hip::rocm_5_properties*, int)
FALX_DECLARE(hipError_t, hipGetDevicePropertiesR0600, falx::backends::hip::rocm_6_properties*, int)
#undef FALX_DECLARE
}
