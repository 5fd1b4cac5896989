# The library that programs built with -fsanitize=sycl load. Its folders, from the lowest up:
set(layers base reports memory order kernels host)
list(TRANSFORM layers APPEND /*.cpp)
file(GLOB sources CONFIGURE_DEPENDS ${layers})
# The file that installs it comes last, so that its constructor follows those of the others.
add_library(falx_checker SHARED ${sources} runtime_hooks.cpp)
set_target_properties(falx_checker PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib" INSTALL_RPATH "$ORIGIN")
target_link_libraries(falx_checker PRIVATE falx falx_internal)
target_compile_definitions(falx_checker PRIVATE FALX_SYMBOLIZER="${FALX_LLVM_PROGRAMS}/llvm-symbolizer")
falx_use_header_set(falx_checker standard)
# A fortified longjmp would refuse to switch stacks.
set_source_files_properties(kernels/fiber.cpp PROPERTIES COMPILE_OPTIONS -U_FORTIFY_SOURCE SKIP_PRECOMPILE_HEADERS ON)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(falx_checker PRIVATE LINKER:--gc-sections,--as-needed,-z,nodelete "LINKER:--version-script=${exports}")
install(TARGETS falx_checker LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT compiler)
