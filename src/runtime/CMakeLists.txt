find_package(nlohmann_json REQUIRED)

# The folders, from the lowest up. Each includes only those before it, and devices/ comes after registry/.
set(layers common registry commands decisions streams memory dispatch scheduler buffers kernels queues handler
  textures graphs)
list(TRANSFORM layers APPEND /*.cpp)
file(GLOB sources CONFIGURE_DEPENDS *.cpp ${layers})
target_sources(falx PRIVATE ${sources})
target_link_libraries(falx PRIVATE falx_image falx_selection falx_support nlohmann_json::nlohmann_json)
# A sanitizer registers exit handlers before instrumented code may run.
set_source_files_properties(exit_handlers.cpp TARGET_DIRECTORY falx PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)

falx_add_folders(.)
