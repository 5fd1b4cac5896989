# The real machine, which the falx tool reads too.
add_library(falx_local_machine STATIC local_machine.cpp)
target_link_libraries(falx_local_machine PUBLIC falx_backends)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/local_machine\\.cpp$")
target_sources(falx PRIVATE ${sources})
target_link_libraries(falx PRIVATE falx_local_machine)
