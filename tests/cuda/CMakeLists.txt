# The stand-in driver has a folder of its own, for LD_LIBRARY_PATH to name.
file(GLOB stand_in_sources CONFIGURE_DEPENDS stand_in/*.cpp)
add_library(stand_in_cuda SHARED ${stand_in_sources})
set_target_properties(stand_in_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/stand_in_cuda")
target_compile_options(stand_in_cuda PRIVATE -O0)
target_link_libraries(stand_in_cuda PRIVATE falx_internal)

falx_add_unit_test(cuda_backend_tests SOURCES back_end.cpp launches.cpp LIBRARIES falx_backend_cuda stand_in_cuda)
