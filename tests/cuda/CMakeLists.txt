# The stand-in driver has a folder of its own, for LD_LIBRARY_PATH to name.
file(GLOB stand_in_sources CONFIGURE_DEPENDS stand_in/*.cpp)
add_library(stand_in_cuda SHARED ${stand_in_sources})
set_target_properties(stand_in_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/stand_in_cuda")
target_compile_options(stand_in_cuda PRIVATE -O0)
target_include_directories(stand_in_cuda PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(stand_in_cuda PRIVATE falx_internal)

falx_add_unit_test(cuda_backend_tests SOURCES back_end.cpp launches.cpp versions.cpp switches.cpp waiting.cpp
  LIBRARIES falx_backend_cuda stand_in_cuda)

falx_add_sycl_program(cuda_patched_kernels patched_kernels.cpp)
target_compile_options(cuda_patched_kernels PRIVATE -fsycl-targets=nvptx64-nvidia-cuda -gline-tables-only)
add_test(NAME cuda_patched_ptx COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/patched_ptx.sh"
  $<TARGET_FILE:cuda_patched_kernels> $<TARGET_FILE_DIR:stand_in_cuda>)
set_tests_properties(cuda_patched_ptx PROPERTIES LABELS unit SKIP_RETURN_CODE 77 TIMEOUT 300)
add_dependencies(cuda_patched_kernels stand_in_cuda)
add_dependencies(falx_unit_tests cuda_patched_kernels)
