# The kernels of `falx test`. They are installed twice: built, which needs only the runtime, and as source, which falx++
# builds on demand for a device that the built program has no code for.
set(FALX_CHECKS_TARGETS "" CACHE STRING "The -fsycl-targets of the kernels that falx test has built in; empty for the default")

falx_add_sycl_program(falx-checks main.cpp)
target_compile_options(falx-checks PRIVATE "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/="
  $<$<BOOL:${FALX_CHECKS_TARGETS}>:-fsycl-targets=${FALX_CHECKS_TARGETS}>)
# falx++ would link in the path of this build's libfalx.
set_target_properties(falx-checks PROPERTIES
  CXX_LINKER_LAUNCHER "" INSTALL_RPATH "$ORIGIN/.." RUNTIME_OUTPUT_DIRECTORY "${FALX_BUILD_RESOURCE_DIR}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${FALX_BUILD_RESOURCE_DIR}/checks" SYMBOLIC)

install(TARGETS falx-checks DESTINATION ${FALX_RESOURCE_DIR} COMPONENT runtime)
install(DIRECTORY ./ DESTINATION ${FALX_RESOURCE_DIR}/checks FILES_MATCHING PATTERN "*pp")
