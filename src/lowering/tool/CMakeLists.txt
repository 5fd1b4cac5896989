add_executable(falx-lower main.cpp)
target_link_libraries(falx-lower PRIVATE falx_lowering_unit)
falx_use_header_set(falx-lower llvm)
set_target_properties(falx-lower PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${FALX_BUILD_RESOURCE_DIR}" INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
add_dependencies(falx_compiler falx-lower)
install(TARGETS falx-lower DESTINATION ${FALX_RESOURCE_DIR})
