find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# All but main, so that tests can link it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(falx_cli STATIC ${sources})
target_link_libraries(falx_cli PUBLIC falx_backend_registry PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(falx_cli PUBLIC FALX_VERSION="${PROJECT_VERSION}")
falx_use_header_set(falx_cli standard)

add_executable(falx_tool main.cpp)
target_link_libraries(falx_tool PRIVATE falx_cli falx_local_machine CLI11::CLI11)
target_compile_options(falx_tool PRIVATE $<$<CONFIG:Release>:-O1>)
# It must find the same drivers as libfalx, so it too has DT_RUNPATH.
target_link_options(falx_tool PRIVATE LINKER:--gc-sections,--enable-new-dtags)
set_target_properties(falx_tool PROPERTIES OUTPUT_NAME falx RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_custom_command(TARGET falx_tool POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink falx "${PROJECT_BINARY_DIR}/bin/sycl-ls" VERBATIM)

install(TARGETS falx_tool DESTINATION bin COMPONENT runtime)
install(FILES "${PROJECT_BINARY_DIR}/bin/sycl-ls" DESTINATION bin COMPONENT runtime)
install(FILES falx.1 sycl-ls.1 DESTINATION share/man/man1 COMPONENT runtime)
