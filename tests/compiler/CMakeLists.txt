falx_add_unit_test(driver_command_line SOURCES command_line.cpp LIBRARIES falx_driver)
falx_add_unit_test(target_parses SOURCES parses.cpp LIBRARIES falx_targets)
falx_add_unit_test(job_slots SOURCES job_slots.cpp LIBRARIES falx_lowering_unit)

add_library(falx_test_exports STATIC linking/scale.cpp linking/scaled_id.cpp)
target_include_directories(falx_test_exports PRIVATE "${PROJECT_SOURCE_DIR}/tests")
falx_compile_as_sycl(falx_test_exports linking/scale.cpp linking/scaled_id.cpp)
falx_add_device_test(device_linking linking/across_files.cpp linking/device_only.cpp)
target_link_libraries(device_linking PRIVATE falx_test_exports)

falx_add_scenarios(compiler)
