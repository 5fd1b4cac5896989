cmake_minimum_required(VERSION 3.25)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER) # A cross build cannot run the programs in its sysroot.
include(cmake/find_clang.cmake)
project(Falx VERSION 0.2.0 DESCRIPTION "SYCL 2020 for CPUs, NVIDIA GPUs and OpenCL devices" LANGUAGES C CXX)

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/as_subproject.cmake)
  return()
endif()

option(FALX_BUILD_COMPILER "Build falx++ and the tools, and not only the libraries that programs load" ON)
option(FALX_BUILD_TESTS "Build the tests" ON)
option(FALX_BUILD_EXAMPLES "Build the examples" ON)
if(NOT FALX_BUILD_COMPILER)
  set(FALX_BUILD_TESTS OFF)
  set(FALX_BUILD_EXAMPLES OFF)
endif()

include(cmake/conventions.cmake)
include(cmake/dependencies.cmake)
include(cmake/precompiled.cmake)

falx_add_folders(src)
include(cmake/installing.cmake)
include(cmake/packages.cmake)

if(FALX_BUILD_TESTS)
  enable_testing()
  include(cmake/testing.cmake)
endif()
if(FALX_BUILD_EXAMPLES)
  falx_add_folders(examples)
endif()
if(FALX_BUILD_TESTS)
  falx_add_folders(tests)
  falx_add_folders(bench)
endif()
