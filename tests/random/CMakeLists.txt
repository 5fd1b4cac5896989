# CMake never builds this target, which only gives editors and linters the sources' flags. fuzz.py builds them.
file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(falx_random_harness OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(falx_random_harness PRIVATE "${PROJECT_SOURCE_DIR}/include")

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
# Try only a few seeds for each of the first sets of flags, because an OpenCL driver is slow to compile them.
add_test(NAME random_kernels COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py"
  --compiler "$<TARGET_FILE:falx++>" --jobs 1 --seeds 0-24,25-39,50-59,75-79,125-129)
set_tests_properties(random_kernels PROPERTIES LABELS compiler TIMEOUT 600)
