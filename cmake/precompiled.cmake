# Precompiles the headers that many files include. Each set is one header in precompiled/, and is built with the same
# flags as the targets that use it.

# falx_add_header_set(SET LIBRARY...) makes the target falx_headers_SET.
function(falx_add_header_set set)
  set(source "${PROJECT_BINARY_DIR}/precompiled/${set}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(falx_headers_${set} OBJECT "${source}")
  target_link_libraries(falx_headers_${set} PRIVATE ${ARGN})
  target_precompile_headers(falx_headers_${set} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/precompiled/${set}.hpp")
endfunction()

function(falx_use_header_set name set)
  target_precompile_headers(${name} REUSE_FROM falx_headers_${set})
endfunction()

falx_add_header_set(standard falx_internal)
falx_add_header_set(backend falx_internal)
falx_add_header_set(runtime falx_internal)
if(FALX_BUILD_COMPILER)
  falx_add_header_set(llvm falx_llvm)
endif()
