falx_add_part(falx_lowering falx_llvm falx_targets)
file(GLOB shared_sources CONFIGURE_DEPENDS analysis/*.cpp transforms/*.cpp)
target_sources(falx_lowering PRIVATE ${shared_sources})

add_library(falx_lowerings INTERFACE)

# Makes falx_lowering_NAME from the current folder's sources, links it to the libraries that follow its name, and adds it
# to falx_lowerings.
function(falx_add_lowering name)
  falx_add_part(falx_lowering_${name} falx_lowering ${ARGN})
  target_link_libraries(falx_lowerings INTERFACE falx_lowering_${name})
endfunction()

falx_add_folders(.)
