#pragma once

// The part of HIP's API that Falx uses, as lists, from which declarations.hpp is made. A test checks the same lists
// against ROCm's own headers. Unless marked, each name has one value or signature from ROCm 5.0 to 7.

#include <cstddef>

// clang-format off
/// The enumerations are X(name, value).
#define FALX_HIP_ERRORS(X)                                                                                             \
  X(hipSuccess, 0) X(hipErrorInvalidValue, 1) X(hipErrorOutOfMemory, 2) X(hipErrorNotInitialized, 3)                   \
  X(hipErrorDeinitialized, 4) X(hipErrorInvalidConfiguration, 9) X(hipErrorInvalidPitchValue, 12)                      \
  X(hipErrorNoDevice, 100) X(hipErrorInvalidDevice, 101) X(hipErrorInvalidImage, 200) X(hipErrorNoBinaryForGpu, 209)   \
  X(hipErrorInvalidKernelFile, 218) X(hipErrorSharedObjectInitFailed, 303) X(hipErrorInvalidHandle, 400)               \
  X(hipErrorNotFound, 500) X(hipErrorNotReady, 600) X(hipErrorIllegalAddress, 700)                                     \
  X(hipErrorLaunchOutOfResources, 701) X(hipErrorPeerAccessAlreadyEnabled, 704) X(hipErrorAssert, 710)                 \
  X(hipErrorLaunchFailure, 719) X(hipErrorNotSupported, 801) X(hipErrorStreamCaptureUnsupported, 900)                  \
  X(hipErrorUnknown, 999)

#define FALX_HIP_DEVICE_ATTRIBUTES(X)                                                                                  \
  X(hipDeviceAttributeEccEnabled, 0) X(hipDeviceAttributeClockRate, 5) X(hipDeviceAttributeCooperativeLaunch, 10)      \
  X(hipDeviceAttributeHostNativeAtomicSupported, 15) X(hipDeviceAttributeIntegrated, 16)                               \
  X(hipDeviceAttributeL2CacheSize, 19) X(hipDeviceAttributeManagedMemory, 24) X(hipDeviceAttributeMaxBlockDimX, 26)    \
  X(hipDeviceAttributeMaxBlockDimY, 27) X(hipDeviceAttributeMaxBlockDimZ, 28)                                          \
  X(hipDeviceAttributeMaxThreadsPerBlock, 56) X(hipDeviceAttributeMemoryBusWidth, 59)                                  \
  X(hipDeviceAttributeMemoryClockRate, 60) X(hipDeviceAttributeMultiprocessorCount, 63)                                \
  X(hipDeviceAttributePageableMemoryAccess, 65) X(hipDeviceAttributeMaxSharedMemoryPerBlock, 74)

#define FALX_HIP_PEER_ATTRIBUTES(X) X(hipDevP2PAttrAccessSupported, 1) X(hipDevP2PAttrNativeAtomicSupported, 2)

#define FALX_HIP_FUNCTION_ATTRIBUTES(X)                                                                                \
  X(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) X(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                            \
  X(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)

/// A pointer's memory type is not here, because ROCm 6 renumbered those.
#define FALX_HIP_POINTER_ATTRIBUTES(X) X(HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)

#define FALX_HIP_COPY_KINDS(X)                                                                                         \
  X(hipMemcpyHostToHost, 0) X(hipMemcpyHostToDevice, 1) X(hipMemcpyDeviceToHost, 2) X(hipMemcpyDeviceToDevice, 3)      \
  X(hipMemcpyDefault, 4)

#define FALX_HIP_ADVICE(X)                                                                                             \
  X(hipMemAdviseSetReadMostly, 1) X(hipMemAdviseUnsetReadMostly, 2) X(hipMemAdviseUnsetPreferredLocation, 4)           \
  X(hipMemAdviseUnsetAccessedBy, 6) X(hipMemAdviseSetCoarseGrain, 100) X(hipMemAdviseUnsetCoarseGrain, 101)

#define FALX_HIP_CAPTURE_STATES(X) X(hipStreamCaptureStatusNone, 0) X(hipStreamCaptureStatusActive, 1)
#define FALX_HIP_CAPTURE_MODES(X) X(hipStreamCaptureModeGlobal, 0) X(hipStreamCaptureModeRelaxed, 2)

/// X(type, list)
#define FALX_HIP_ENUMERATIONS(X)                                                                                       \
  X(hipError_t, FALX_HIP_ERRORS) X(hipDeviceAttribute_t, FALX_HIP_DEVICE_ATTRIBUTES)                                   \
  X(hipDeviceP2PAttr, FALX_HIP_PEER_ATTRIBUTES) X(hipFunction_attribute, FALX_HIP_FUNCTION_ATTRIBUTES)                 \
  X(hipPointer_attribute, FALX_HIP_POINTER_ATTRIBUTES) X(hipMemcpyKind, FALX_HIP_COPY_KINDS)                           \
  X(hipMemoryAdvise, FALX_HIP_ADVICE) X(hipStreamCaptureStatus, FALX_HIP_CAPTURE_STATES)                               \
  X(hipStreamCaptureMode, FALX_HIP_CAPTURE_MODES)

#define FALX_HIP_FLAGS(X)                                                                                              \
  X(hipEventDisableTiming, 2) X(hipHostMallocPortable, 1) X(hipHostMallocMapped, 2)                                    \
  X(hipHostMallocCoherent, 0x40000000) X(hipMemAttachGlobal, 1) X(hipStreamNonBlocking, 1)

/// X(result, name, parameters)
#define FALX_HIP_FUNCTIONS(X)                                                                                          \
  X(hipError_t, hipInit, unsigned)                                                                                     \
  X(hipError_t, hipRuntimeGetVersion, int*)                                                                            \
  X(const char*, hipGetErrorName, hipError_t)                                                                          \
  X(hipError_t, hipGetLastError, void)                                                                                 \
  X(hipError_t, hipGetDeviceCount, int*)                                                                               \
  X(hipError_t, hipGetDevice, int*)                                                                                    \
  X(hipError_t, hipSetDevice, int)                                                                                     \
  X(hipError_t, hipDeviceGetName, char*, int, int)                                                                     \
  X(hipError_t, hipDeviceGetPCIBusId, char*, int, int)                                                                 \
  X(hipError_t, hipDeviceTotalMem, std::size_t*, int)                                                                  \
  X(hipError_t, hipDeviceGetAttribute, int*, hipDeviceAttribute_t, int)                                                \
  X(hipError_t, hipDeviceGetP2PAttribute, int*, hipDeviceP2PAttr, int, int)                                            \
  X(hipError_t, hipDeviceEnablePeerAccess, int, unsigned)                                                              \
  X(hipError_t, hipDevicePrimaryCtxRetain, hipCtx_t*, int)                                                             \
  X(hipError_t, hipDeviceSynchronize, void)                                                                            \
  X(hipError_t, hipModuleLoadData, hipModule_t*, const void*)                                                          \
  X(hipError_t, hipModuleUnload, hipModule_t)                                                                          \
  X(hipError_t, hipModuleGetFunction, hipFunction_t*, hipModule_t, const char*)                                        \
  X(hipError_t, hipFuncGetAttribute, int*, hipFunction_attribute, hipFunction_t)                                       \
  X(const char*, hipKernelNameRef, hipFunction_t)                                                                      \
  X(hipError_t, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, int*, hipFunction_t, int, std::size_t)             \
  X(hipError_t, hipModuleLaunchKernel, hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,      \
    unsigned, hipStream_t, void**, void**)                                                                             \
  X(hipError_t, hipMemGetInfo, std::size_t*, std::size_t*)                                                             \
  X(hipError_t, hipMalloc, void**, std::size_t)                                                                        \
  X(hipError_t, hipMallocManaged, void**, std::size_t, unsigned)                                                       \
  X(hipError_t, hipHostMalloc, void**, std::size_t, unsigned)                                                          \
  X(hipError_t, hipFree, void*)                                                                                        \
  X(hipError_t, hipHostFree, void*)                                                                                    \
  X(hipError_t, hipDrvPointerGetAttributes, unsigned, hipPointer_attribute*, void**, void*)                            \
  X(hipError_t, hipMemcpyAsync, void*, const void*, std::size_t, hipMemcpyKind, hipStream_t)                           \
  X(hipError_t, hipMemcpy2DAsync, void*, std::size_t, const void*, std::size_t, std::size_t, std::size_t,              \
    hipMemcpyKind, hipStream_t)                                                                                        \
  X(hipError_t, hipMemsetD8Async, void*, unsigned char, std::size_t, hipStream_t)                                      \
  X(hipError_t, hipMemsetD16Async, void*, unsigned short, std::size_t, hipStream_t)                                    \
  X(hipError_t, hipMemsetD32Async, void*, int, std::size_t, hipStream_t)                                               \
  X(hipError_t, hipMemPrefetchAsync, const void*, std::size_t, int, hipStream_t)                                       \
  X(hipError_t, hipMemAdvise, const void*, std::size_t, hipMemoryAdvise, int)                                          \
  X(hipError_t, hipThreadExchangeStreamCaptureMode, hipStreamCaptureMode*)                                             \
  X(hipError_t, hipDeviceGetStreamPriorityRange, int*, int*)                                                           \
  X(hipError_t, hipStreamCreateWithFlags, hipStream_t*, unsigned)                                                      \
  X(hipError_t, hipStreamCreateWithPriority, hipStream_t*, unsigned, int)                                              \
  X(hipError_t, hipStreamDestroy, hipStream_t)                                                                         \
  X(int, hipGetStreamDeviceId, hipStream_t)                                                                            \
  X(hipError_t, hipStreamIsCapturing, hipStream_t, hipStreamCaptureStatus*)                                            \
  X(hipError_t, hipStreamQuery, hipStream_t)                                                                           \
  X(hipError_t, hipStreamSynchronize, hipStream_t)                                                                     \
  X(hipError_t, hipStreamWaitEvent, hipStream_t, hipEvent_t, unsigned)                                                 \
  X(hipError_t, hipEventCreateWithFlags, hipEvent_t*, unsigned)                                                        \
  X(hipError_t, hipEventDestroy, hipEvent_t)                                                                           \
  X(hipError_t, hipEventRecord, hipEvent_t, hipStream_t)                                                               \
  X(hipError_t, hipEventQuery, hipEvent_t)                                                                             \
  X(hipError_t, hipEventSynchronize, hipEvent_t)                                                                       \
  X(hipError_t, hipEventElapsedTime, float*, hipEvent_t, hipEvent_t)

#define FALX_HIP_FUNCTIONS_SINCE_5_2(X) X(hipError_t, hipDeviceGetUuid, hipUUID*, int)
#define FALX_HIP_FUNCTIONS_SINCE_5_5(X)                                                                                \
  X(hipError_t, hipModuleLaunchCooperativeKernel, hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned,     \
    unsigned, unsigned, hipStream_t, void**)
// clang-format on

namespace falx::backends::hip {

/// Falx reads only the architecture from `hipDeviceProp_t`, because attributes give the rest in every version.
template <std::size_t Offset, std::size_t Bytes> struct alignas(8) device_properties {
  char before[Offset];
  char gcnArchName[256];
  char after[Bytes - Offset - sizeof gcnArchName];
};

/// ROCm 6 changed the structure, and gave the function that fills it a new name.
using rocm_5_properties = device_properties<396, 792>;
using rocm_6_properties = device_properties<1160, 1472>;

} // namespace falx::backends::hip
