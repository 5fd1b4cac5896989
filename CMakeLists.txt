cmake_minimum_required(VERSION 3.25)

include(cmake/find_clang.cmake)
project(Falx VERSION 0.1.0 DESCRIPTION "SYCL 2020 for CPUs, NVIDIA GPUs and OpenCL devices" LANGUAGES C CXX)

option(FALX_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FALX_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})

include(cmake/conventions.cmake)

falx_add_folders(src)
if(FALX_BUILD_EXAMPLES)
  falx_add_folders(examples)
endif()
if(FALX_BUILD_TESTS)
  enable_testing()
  include(cmake/testing.cmake)
  falx_add_folders(tests)
endif()
