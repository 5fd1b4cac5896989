falx_add_unit_test(driver_command_line SOURCES command_line.cpp LIBRARIES falx_driver)
falx_add_unit_test(target_parses SOURCES parses.cpp LIBRARIES falx_targets)
falx_add_unit_test(job_slots SOURCES job_slots.cpp LIBRARIES falx_lowering_unit)

add_library(falx_test_exports STATIC linking/scale.cpp linking/scaled_id.cpp)
target_include_directories(falx_test_exports PRIVATE "${PROJECT_SOURCE_DIR}/tests")
falx_compile_as_sycl(falx_test_exports linking/scale.cpp linking/scaled_id.cpp)
falx_add_device_test(device_linking linking/across_files.cpp linking/device_only.cpp)
target_link_libraries(device_linking PRIVATE falx_test_exports)

# Each function of the script whose name is a sentence is a test.
set(script "${CMAKE_CURRENT_SOURCE_DIR}/scenarios.sh")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
file(STRINGS "${script}" scenarios REGEX "^[a-z]+_[a-z0-9_]+\\(\\) {$")
list(TRANSFORM scenarios REPLACE "\\(.*" "")
foreach(scenario IN LISTS scenarios)
  add_test(NAME compiler.${scenario} COMMAND "${script}" ${scenario} "${PROJECT_BINARY_DIR}" "${FALX_LLVM_BIN}")
  set_tests_properties(compiler.${scenario} PROPERTIES LABELS compiler TIMEOUT 300)
endforeach()
