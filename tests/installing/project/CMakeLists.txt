# A user's project: a library of kernels, and a program that the project's own compiler builds.
cmake_minimum_required(VERSION 3.21)
project(User CXX)

if(FALX_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Falx GIT_REPOSITORY "${FALX_GIT_URL}" GIT_TAG "${FALX_GIT_TAG}")
  FetchContent_MakeAvailable(Falx)
elseif(FALX_CHECKOUT)
  add_subdirectory("${FALX_CHECKOUT}" falx)
else()
  find_package(Falx 0.1 REQUIRED)
endif()

add_library(squares STATIC squares.cpp)
add_sycl_to_target(TARGET squares SOURCES squares.cpp)

add_executable(app main.cpp)
target_link_libraries(app squares)
