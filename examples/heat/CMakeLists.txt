set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  message(STATUS "No MPI was found, so the heat example and the tests of dr::mp are left out")
  return()
endif()

falx_add_sycl_program(heat heat.cpp)
target_link_libraries(heat PRIVATE MPI::MPI_CXX)
