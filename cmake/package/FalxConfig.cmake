# find_package(Falx) gives the targets and the function of FalxTargets.cmake.

# Resolve links before working out the prefix, since /lib is often a link to /usr/lib.
get_filename_component(Falx_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(Falx_PREFIX "${Falx_PREFIX}/../../.." ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/FalxTargets.cmake")
