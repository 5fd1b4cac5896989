# Lets a project written for DPC++ build with Falx.

include("${CMAKE_CURRENT_LIST_DIR}/../../../../../cmake/Falx/FalxConfig.cmake")

set(SYCL_COMPILER "${Falx_PREFIX}/bin/falx++")
set(SYCL_FLAGS -fsycl)
set(SYCL_INCLUDE_DIR "${Falx_PREFIX}/lib/falx/include")
set(SYCL_LIBRARY_DIR "${Falx_PREFIX}/lib/falx/compat/lib")
set(SYCL_LIBRARY "${SYCL_LIBRARY_DIR}/libsycl.so")

# Such a project's compiler is icpx, which here is falx++. The target passes -fsycl so that any other compiler fails,
# rather than build a program with no kernels.
if(NOT TARGET IntelSYCL::SYCL_CXX)
  add_library(IntelSYCL::SYCL_CXX INTERFACE IMPORTED)
  set_target_properties(IntelSYCL::SYCL_CXX PROPERTIES
    INTERFACE_LINK_LIBRARIES Falx::falx INTERFACE_COMPILE_OPTIONS $<$<COMPILE_LANGUAGE:CXX>:-fsycl>)
endif()
