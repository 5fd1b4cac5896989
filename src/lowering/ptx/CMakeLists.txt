falx_add_lowering(ptx falx_support)

add_executable(falx-ptx program/main.cpp)
target_link_libraries(falx-ptx PRIVATE falx_lowering_ptx)
falx_use_header_set(falx-ptx llvm)
set_target_properties(falx-ptx PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${FALX_BUILD_RESOURCE_DIR}" INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
add_dependencies(falx_compiler falx-ptx)
install(TARGETS falx-ptx DESTINATION ${FALX_RESOURCE_DIR})
