# Lets a project written for ComputeCpp build with Falx.

include("${CMAKE_CURRENT_LIST_DIR}/../../../../../cmake/Falx/FalxConfig.cmake")

if(NOT TARGET ComputeCpp::ComputeCpp)
  add_library(ComputeCpp::ComputeCpp ALIAS Falx::falx)
endif()
