find_path(FALX_OPENCL_HEADERS CL/cl_ext.h REQUIRED DOC "The Khronos OpenCL headers")
add_library(falx_opencl_headers INTERFACE)
target_include_directories(falx_opencl_headers SYSTEM INTERFACE "${FALX_OPENCL_HEADERS}")
target_compile_definitions(falx_opencl_headers INTERFACE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)

falx_add_backend(opencl falx_opencl_headers)
