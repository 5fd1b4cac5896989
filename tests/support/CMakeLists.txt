# This library has no kernels, so plain Clang builds it rather than falx++.
add_library(falx_test_support STATIC device_test.cpp driver_faults.cpp)
target_include_directories(falx_test_support PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(falx_test_support PRIVATE -O0)
target_link_libraries(falx_test_support PUBLIC falx GTest::gmock GTest::gtest)
