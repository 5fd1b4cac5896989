# The descriptors are a library of their own, so that selection can be linked and tested without any driver code.
file(GLOB descriptors CONFIGURE_DEPENDS */descriptor.cpp)
add_library(falx_backend_registry STATIC registry.cpp ${descriptors})
target_link_libraries(falx_backend_registry PUBLIC falx_selection)
falx_use_header_set(falx_backend_registry standard)

add_library(falx_backends STATIC discovery.cpp)
target_link_libraries(falx_backends PUBLIC falx_backend_registry)
falx_use_header_set(falx_backends standard)

# Makes falx_backend_NAME from the current folder's sources, links it to the libraries that follow its name, and adds it
# to falx_backends.
function(falx_add_backend name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/descriptor\\.cpp$")
  add_library(falx_backend_${name} STATIC ${sources})
  target_link_libraries(falx_backend_${name} PUBLIC falx_backend_common ${ARGN})
  falx_use_header_set(falx_backend_${name} backend)
  target_link_libraries(falx_backends PUBLIC falx_backend_${name})
endfunction()

falx_add_folders(.)
