# libfalx and the compiler are put together here. Each folder adds its own share.
add_library(falx SHARED version.cpp)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(falx PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib" LINK_DEPENDS "${exports}")
target_compile_definitions(falx PRIVATE FALX_VERSION="${PROJECT_VERSION}")
target_link_libraries(falx PRIVATE falx_internal)
falx_use_header_set(falx runtime)
# It is never unloaded, since its threads outlive a plugin that is closed.
target_link_options(falx PRIVATE LINKER:--gc-sections,--as-needed,-z,nodelete "LINKER:--version-script=${exports}")
# With DT_RPATH, which conda-forge's linker writes, the environment's drivers would win over those in LD_LIBRARY_PATH.
target_link_options(falx PRIVATE LINKER:--enable-new-dtags)

# All that falx++ needs in order to compile.
add_custom_target(falx_compiler)

if(FALX_BUILD_COMPILER)
  falx_add_folders(.)
else()
  foreach(folder backends checker errors image runtime selection support)
    falx_add_folders(${folder})
  endforeach()
endif()
