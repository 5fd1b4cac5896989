find_package(SPIRV-Tools REQUIRED)
falx_add_part(falx_spirv_translator falx_lowering $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)
file(GLOB nested_sources CONFIGURE_DEPENDS common/*.cpp passes/*.cpp)
target_sources(falx_spirv_translator PRIVATE ${nested_sources})

add_executable(falx-spirv program/main.cpp)
target_link_libraries(falx-spirv PRIVATE falx_spirv_translator)
falx_use_header_set(falx-spirv llvm)
set_target_properties(falx-spirv PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${FALX_BUILD_RESOURCE_DIR}" INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
add_dependencies(falx-spirv falx_spirv_builtins)
add_dependencies(falx_compiler falx-spirv)
install(TARGETS falx-spirv DESTINATION ${FALX_RESOURCE_DIR})
