# libfalx and the compiler are put together here. Each folder adds its own share.
add_library(falx SHARED version.cpp)
set_target_properties(falx PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_compile_definitions(falx PRIVATE FALX_VERSION="${PROJECT_VERSION}")
target_link_libraries(falx PRIVATE falx_internal)
target_link_options(falx PRIVATE LINKER:--gc-sections)

# All that falx++ needs in order to compile.
add_custom_target(falx_compiler)

falx_add_folders(.)
