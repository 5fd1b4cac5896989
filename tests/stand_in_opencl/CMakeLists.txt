# Takes the ICD loader's place in a process that has its folder in LD_LIBRARY_PATH. machine.hpp lists its variables.
add_library(falx_stand_in_opencl SHARED calls.cpp machine.cpp listing.cpp memory.cpp running.cpp)
target_link_libraries(falx_stand_in_opencl PRIVATE falx_opencl_headers)
target_compile_options(falx_stand_in_opencl PRIVATE -O0)
set_target_properties(falx_stand_in_opencl PROPERTIES
  OUTPUT_NAME OpenCL SOVERSION 1 CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/stand_in/opencl")
