#pragma once

// The part of the CUDA driver API that Falx uses, so that building needs no toolkit. Functions have the names that
// libcuda.so.1 exports, with their versions, and unless marked are in every driver since CUDA 11.4.

#include "backends/cuda/texture_declarations.hpp"

#include <cstddef>
#include <cstdint>

using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = struct CUctx_st*;
using CUevent = struct CUevent_st*;
using CUfunction = struct CUfunc_st*;
using CUgraph = struct CUgraph_st*;
using CUgraphExec = struct CUgraphExec_st*;
using CUgraphNode = struct CUgraphNode_st*;
using CUkernel = struct CUkern_st*;
using CUlibrary = struct CUlib_st*;
using CUmodule = struct CUmod_st*;
using CUstream = struct CUstream_st*;

struct CUuuid {
  unsigned char bytes[16];
};

enum CUresult : unsigned {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_NOT_INITIALIZED = 3,
  CUDA_ERROR_DEINITIALIZED = 4,
  CUDA_ERROR_STUB_LIBRARY = 34,
  CUDA_ERROR_DEVICE_UNAVAILABLE = 46,
  CUDA_ERROR_NO_DEVICE = 100,
  CUDA_ERROR_INVALID_DEVICE = 101,
  CUDA_ERROR_INVALID_IMAGE = 200,
  CUDA_ERROR_INVALID_CONTEXT = 201,
  CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
  CUDA_ERROR_INVALID_PTX = 218,
  CUDA_ERROR_JIT_COMPILER_NOT_FOUND = 221,
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
  CUDA_ERROR_INVALID_HANDLE = 400,
  CUDA_ERROR_NOT_FOUND = 500,
  CUDA_ERROR_NOT_READY = 600,
  CUDA_ERROR_ILLEGAL_ADDRESS = 700,
  CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701,
  CUDA_ERROR_LAUNCH_TIMEOUT = 702,
  CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED = 704,
  CUDA_ERROR_ASSERT = 710,
  CUDA_ERROR_TOO_MANY_PEERS = 711,
  CUDA_ERROR_HARDWARE_STACK_ERROR = 714,
  CUDA_ERROR_ILLEGAL_INSTRUCTION = 715,
  CUDA_ERROR_MISALIGNED_ADDRESS = 716,
  CUDA_ERROR_INVALID_ADDRESS_SPACE = 717,
  CUDA_ERROR_INVALID_PC = 718,
  CUDA_ERROR_LAUNCH_FAILED = 719,
  CUDA_ERROR_NOT_SUPPORTED = 801,
  CUDA_ERROR_SYSTEM_NOT_READY = 802,
  CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803,
  CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804,
  CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE = 910,
  CUDA_ERROR_UNKNOWN = 999,
};

enum CUdevice_attribute : unsigned {
  // Textures and surfaces.
  CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT = 14,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH = 22,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT = 23,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH = 24,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH = 27,
  CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT = 51,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH = 56,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT = 57,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH = 58,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH = 63,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH = 69,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH = 70,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT = 71,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH = 72,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH = 73,
  CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT = 74,
  // The rest.
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y = 3,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z = 4,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
  CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_INTEGRATED = 18,
  CU_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20,
  CU_DEVICE_ATTRIBUTE_ECC_ENABLED = 32,
  CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = 36,
  CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH = 37,
  CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE = 38,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
  CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED = 86,
  CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS = 88,
  CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS = 89,
  CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH = 95,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
  CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID = 139, ///< Since CUDA 12.8.
};

enum CUdevice_P2PAttribute : unsigned {
  CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED = 2,
  CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED = 3,
};

enum CUfunction_attribute : unsigned {
  CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
  CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
  CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
};

enum CUjit_option : unsigned {
  CU_JIT_MAX_REGISTERS = 0,
  CU_JIT_ERROR_LOG_BUFFER = 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  CU_JIT_GENERATE_LINE_INFO = 13,
};

enum CUlibraryOption : unsigned {};
enum CUmoduleLoadingMode : unsigned { CU_MODULE_EAGER_LOADING = 1, CU_MODULE_LAZY_LOADING = 2 };

enum CUpointer_attribute : unsigned {
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
  CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
};

enum CUmemorytype : unsigned {
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_MEMORYTYPE_ARRAY = 3,
  CU_MEMORYTYPE_UNIFIED = 4,
};

enum : unsigned {
  CU_COMPUTEMODE_PROHIBITED = 2,
  CU_EVENT_DISABLE_TIMING = 2,
  CU_MEMHOSTALLOC_PORTABLE = 1,
  CU_MEMHOSTALLOC_DEVICEMAP = 2,
  CU_MEM_ATTACH_GLOBAL = 1,
  CU_STREAM_NON_BLOCKING = 1,
  CU_STREAM_SET_CAPTURE_DEPENDENCIES = 1,
};

enum CUmem_advise : unsigned {
  CU_MEM_ADVISE_SET_READ_MOSTLY = 1,
  CU_MEM_ADVISE_UNSET_READ_MOSTLY = 2,
  CU_MEM_ADVISE_SET_PREFERRED_LOCATION = 3,
  CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION = 4,
  CU_MEM_ADVISE_UNSET_ACCESSED_BY = 6,
};

enum CUstreamCaptureStatus : unsigned { CU_STREAM_CAPTURE_STATUS_NONE = 0, CU_STREAM_CAPTURE_STATUS_ACTIVE = 1 };
enum CUstreamCaptureMode : unsigned { CU_STREAM_CAPTURE_MODE_GLOBAL = 0, CU_STREAM_CAPTURE_MODE_RELAXED = 2 };

enum CUgraphNodeType : unsigned {
  CU_GRAPH_NODE_TYPE_KERNEL = 0,
  CU_GRAPH_NODE_TYPE_MEM_ALLOC = 10,
  CU_GRAPH_NODE_TYPE_MEM_FREE = 11,
  CU_GRAPH_NODE_TYPE_CONDITIONAL = 13,
};

enum CUgraphExecUpdateResult : unsigned { CU_GRAPH_EXEC_UPDATE_SUCCESS = 0 };

struct CUDA_MEMCPY3D {
  struct side {
    std::size_t x_in_bytes, y, z, level_of_detail;
    CUmemorytype memory_type;
    void* host;
    CUdeviceptr device;
    void* array;
    void* reserved;
    std::size_t pitch, height;
  };
  side source, destination;
  std::size_t width_in_bytes, height, depth;
};

enum CUlaunchAttributeID : unsigned {
  CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION = 6,
};

struct CUlaunchAttribute {
  CUlaunchAttributeID id;
  alignas(8) int value[16];
};

struct CUlaunchConfig {
  unsigned blocks_x, blocks_y, blocks_z, size_x, size_y, size_z, shared_bytes;
  CUstream stream;
  CUlaunchAttribute* attributes;
  unsigned attribute_count;
};

/// The first version of it, which the calls without a suffix take.
struct CUDA_KERNEL_NODE_PARAMS {
  CUfunction function;
  unsigned blocks_x, blocks_y, blocks_z, size_x, size_y, size_z, shared_bytes;
  void** parameters;
  void** extra;
};

/// X(name, parameters). Each returns a CUresult.
// clang-format off
#define FALX_CUDA_FUNCTIONS(X)                                                                                         \
  X(cuInit, unsigned)                                                                                                  \
  X(cuDriverGetVersion, int*)                                                                                          \
  X(cuGetErrorName, CUresult, const char**)                                                                            \
  X(cuGetErrorString, CUresult, const char**)                                                                          \
  X(cuDeviceGetCount, int*)                                                                                            \
  X(cuDeviceGet, CUdevice*, int)                                                                                       \
  X(cuDeviceGetName, char*, int, CUdevice)                                                                             \
  X(cuDeviceGetUuid_v2, CUuuid*, CUdevice)                                                                             \
  X(cuDeviceGetPCIBusId, char*, int, CUdevice)                                                                         \
  X(cuDeviceTotalMem_v2, std::size_t*, CUdevice)                                                                       \
  X(cuDeviceGetAttribute, int*, CUdevice_attribute, CUdevice)                                                          \
  X(cuDeviceGetP2PAttribute, int*, CUdevice_P2PAttribute, CUdevice, CUdevice)                                          \
  X(cuDevicePrimaryCtxGetState, CUdevice, unsigned*, int*)                                                             \
  X(cuDevicePrimaryCtxRetain, CUcontext*, CUdevice)                                                                    \
  X(cuDevicePrimaryCtxRelease_v2, CUdevice)                                                                            \
  X(cuCtxGetCurrent, CUcontext*)                                                                                       \
  X(cuCtxSetCurrent, CUcontext)                                                                                        \
  X(cuCtxGetDevice, CUdevice*)                                                                                         \
  X(cuCtxSynchronize, void)                                                                                            \
  X(cuCtxEnablePeerAccess, CUcontext, unsigned)                                                                        \
  X(cuModuleLoadDataEx, CUmodule*, const void*, unsigned, CUjit_option*, void**)                                       \
  X(cuModuleUnload, CUmodule)                                                                                          \
  X(cuModuleGetFunction, CUfunction*, CUmodule, const char*)                                                           \
  X(cuFuncGetAttribute, int*, CUfunction_attribute, CUfunction)                                                        \
  X(cuFuncGetModule, CUmodule*, CUfunction)                                                                            \
  X(cuFuncSetAttribute, CUfunction, CUfunction_attribute, int)                                                         \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int*, CUfunction, int, std::size_t) \
  X(cuLaunchKernel, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream,        \
    void**, void**)                                                                                                    \
  X(cuLaunchCooperativeKernel, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,       \
    CUstream, void**)                                                                                                  \
  X(cuMemGetInfo_v2, std::size_t*, std::size_t*)                                                                       \
  X(cuMemAlloc_v2, CUdeviceptr*, std::size_t)                                                                          \
  X(cuMemAllocManaged, CUdeviceptr*, std::size_t, unsigned)                                                            \
  X(cuMemFree_v2, CUdeviceptr)                                                                                         \
  X(cuMemHostAlloc, void**, std::size_t, unsigned)                                                                     \
  X(cuMemFreeHost, void*)                                                                                              \
  X(cuPointerGetAttributes, unsigned, CUpointer_attribute*, void**, CUdeviceptr)                                       \
  X(cuMemcpyAsync, CUdeviceptr, CUdeviceptr, std::size_t, CUstream)                                                    \
  X(cuMemcpy3DAsync_v2, const CUDA_MEMCPY3D*, CUstream)                                                                \
  X(cuMemsetD8Async, CUdeviceptr, unsigned char, std::size_t, CUstream)                                                \
  X(cuMemsetD16Async, CUdeviceptr, unsigned short, std::size_t, CUstream)                                              \
  X(cuMemsetD32Async, CUdeviceptr, unsigned, std::size_t, CUstream)                                                    \
  X(cuArray3DCreate_v2, CUarray*, const CUDA_ARRAY3D_DESCRIPTOR*)                                                      \
  X(cuArrayDestroy, CUarray)                                                                                           \
  X(cuMipmappedArrayCreate, CUmipmappedArray*, const CUDA_ARRAY3D_DESCRIPTOR*, unsigned)                               \
  X(cuMipmappedArrayGetLevel, CUarray*, CUmipmappedArray, unsigned)                                                    \
  X(cuMipmappedArrayDestroy, CUmipmappedArray)                                                                         \
  X(cuTexObjectCreate, CUtexObject*, const CUDA_RESOURCE_DESC*, const CUDA_TEXTURE_DESC*, const void*)                 \
  X(cuTexObjectDestroy, CUtexObject)                                                                                   \
  X(cuSurfObjectCreate, CUsurfObject*, const CUDA_RESOURCE_DESC*)                                                      \
  X(cuSurfObjectDestroy, CUsurfObject)                                                                                 \
  X(cuMemPrefetchAsync, CUdeviceptr, std::size_t, CUdevice, CUstream)                                                  \
  X(cuMemAdvise, CUdeviceptr, std::size_t, CUmem_advise, CUdevice)                                                     \
  X(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode*)                                                           \
  X(cuStreamIsCapturing, CUstream, CUstreamCaptureStatus*)                                                             \
  X(cuStreamQuery, CUstream)                                                                                           \
  X(cuStreamCreate, CUstream*, unsigned)                                                                               \
  X(cuStreamCreateWithPriority, CUstream*, unsigned, int)                                                              \
  X(cuCtxGetStreamPriorityRange, int*, int*)                                                                           \
  X(cuStreamDestroy_v2, CUstream)                                                                                      \
  X(cuStreamGetCtx, CUstream, CUcontext*)                                                                              \
  X(cuStreamSynchronize, CUstream)                                                                                     \
  X(cuStreamWaitEvent, CUstream, CUevent, unsigned)                                                                    \
  X(cuStreamBeginCapture_v2, CUstream, CUstreamCaptureMode)                                                            \
  X(cuStreamEndCapture, CUstream, CUgraph*)                                                                            \
  X(cuStreamGetCaptureInfo_v2, CUstream, CUstreamCaptureStatus*, std::uint64_t*, CUgraph*, const CUgraphNode**,        \
    std::size_t*)                                                                                                      \
  X(cuStreamUpdateCaptureDependencies, CUstream, CUgraphNode*, std::size_t, unsigned)                                  \
  X(cuGraphCreate, CUgraph*, unsigned)                                                                                 \
  X(cuGraphAddKernelNode, CUgraphNode*, CUgraph, const CUgraphNode*, std::size_t, const CUDA_KERNEL_NODE_PARAMS*)      \
  X(cuGraphExecKernelNodeSetParams, CUgraphExec, CUgraphNode, const CUDA_KERNEL_NODE_PARAMS*)                          \
  X(cuGraphAddEmptyNode, CUgraphNode*, CUgraph, const CUgraphNode*, std::size_t)                                       \
  X(cuGraphAddChildGraphNode, CUgraphNode*, CUgraph, const CUgraphNode*, std::size_t, CUgraph)                         \
  X(cuGraphGetNodes, CUgraph, CUgraphNode*, std::size_t*)                                                              \
  X(cuGraphNodeGetType, CUgraphNode, CUgraphNodeType*)                                                                 \
  X(cuGraphDestroy, CUgraph)                                                                                           \
  X(cuGraphInstantiateWithFlags, CUgraphExec*, CUgraph, unsigned long long)                                            \
  X(cuGraphExecUpdate, CUgraphExec, CUgraph, CUgraphNode*, CUgraphExecUpdateResult*)                                   \
  X(cuGraphExecDestroy, CUgraphExec)                                                                                   \
  X(cuGraphLaunch, CUgraphExec, CUstream)                                                                              \
  X(cuEventCreate, CUevent*, unsigned)                                                                                 \
  X(cuEventDestroy_v2, CUevent)                                                                                        \
  X(cuEventRecord, CUevent, CUstream)                                                                                  \
  X(cuEventQuery, CUevent)                                                                                             \
  X(cuEventSynchronize, CUevent)                                                                                       \
  X(cuEventElapsedTime, float*, CUevent, CUevent)
// clang-format on

extern "C" {
#define FALX_DECLARE(name, ...) __attribute__((visibility("default"))) CUresult name(__VA_ARGS__);
FALX_CUDA_FUNCTIONS(FALX_DECLARE)
/// Since CUDA 11.8.
FALX_DECLARE(cuLaunchKernelEx, const CUlaunchConfig*, CUfunction, void**, void**)
/// Since CUDA 11.7.
FALX_DECLARE(cuModuleGetLoadingMode, CUmoduleLoadingMode*)
/// Since CUDA 12.0.
FALX_DECLARE(cuLibraryLoadData, CUlibrary*, const void*, CUjit_option*, void**, unsigned, CUlibraryOption*, void**,
             unsigned)
FALX_DECLARE(cuLibraryUnload, CUlibrary)
FALX_DECLARE(cuLibraryGetKernel, CUkernel*, CUlibrary, const char*)
FALX_DECLARE(cuKernelGetFunction, CUfunction*, CUkernel)
/// Since CUDA 12.3 and 12.4.
FALX_DECLARE(cuFuncGetName, const char**, CUfunction)
FALX_DECLARE(cuFuncGetParamInfo, CUfunction, std::size_t, std::size_t*, std::size_t*)
#undef FALX_DECLARE
}
