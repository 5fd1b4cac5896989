# The stand-in driver has a folder of its own, for LD_LIBRARY_PATH to name.
file(GLOB stand_in_sources CONFIGURE_DEPENDS stand_in/*.cpp)
add_library(stand_in_cuda SHARED ${stand_in_sources})
set_target_properties(stand_in_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/stand_in_cuda")
target_compile_options(stand_in_cuda PRIVATE -O0)
target_include_directories(stand_in_cuda PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(stand_in_cuda PRIVATE falx_internal)

falx_add_unit_test(cuda_backend_tests SOURCES back_end.cpp batches.cpp launches.cpp versions.cpp switches.cpp waiting.cpp
  wsl_and_jetson.cpp LIBRARIES falx_backend_cuda stand_in_cuda)

# A driver in three parts, which the dynamic linker cannot find: each needs the next, and none has a search path.
set(parts "${PROJECT_BINARY_DIR}/tests/driver_parts")
foreach(part inner middle outer)
  add_library(driver_part_${part} SHARED driver_part.cpp)
  set_target_properties(driver_part_${part} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${parts}" SKIP_BUILD_RPATH ON)
  target_link_options(driver_part_${part} PRIVATE LINKER:--no-as-needed)
endforeach()
target_link_libraries(driver_part_middle PRIVATE driver_part_inner)
target_link_libraries(driver_part_outer PRIVATE driver_part_middle)
add_dependencies(cuda_backend_tests driver_part_outer)
set_source_files_properties(wsl_and_jetson.cpp PROPERTIES COMPILE_DEFINITIONS FALX_DRIVER_PARTS="${parts}")

# A library that has only the name of the CUDA runtime.
add_library(named_like_cudart MODULE driver_part.cpp)
set_target_properties(named_like_cudart PROPERTIES OUTPUT_NAME cudart_stand_in)
add_dependencies(cuda_backend_tests named_like_cudart)
set_source_files_properties(batches.cpp PROPERTIES
  COMPILE_DEFINITIONS FALX_CUDA_RUNTIME="$<TARGET_FILE:named_like_cudart>")

falx_add_sycl_program(cuda_patched_kernels patched_kernels.cpp)
target_compile_options(cuda_patched_kernels PRIVATE -fsycl-targets=nvptx64-nvidia-cuda -gline-tables-only)
add_test(NAME cuda_patched_ptx COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/patched_ptx.sh"
  $<TARGET_FILE:cuda_patched_kernels> $<TARGET_FILE_DIR:stand_in_cuda>)
set_tests_properties(cuda_patched_ptx PROPERTIES LABELS unit SKIP_RETURN_CODE 77 TIMEOUT 300)
add_dependencies(cuda_patched_kernels stand_in_cuda)
add_dependencies(falx_unit_tests cuda_patched_kernels)
