# A project written for other implementations.
cmake_minimum_required(VERSION 3.21)
project(Foreign C CXX)

find_package(IntelSYCL REQUIRED)
find_package(AdaptiveCpp 24.02 CONFIG REQUIRED)
find_package(adaptivecpp CONFIG REQUIRED)
find_package(HIPSYCL CONFIG REQUIRED)
find_package(ComputeCpp REQUIRED)

add_executable(plain_c plain.c)

add_executable(app ../project/main.cpp ../project/squares.cpp)
add_sycl_to_target(TARGET app SOURCES ../project/squares.cpp)
target_link_libraries(app PRIVATE IntelSYCL::SYCL_CXX AdaptiveCpp::acpp-rt hipSYCL::hipSYCL-rt ComputeCpp::ComputeCpp)
