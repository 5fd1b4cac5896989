# What clang-tidy needs: this plugin, the precompiled headers that the compile commands name, and generated headers.
add_library(falx_lint MODULE EXCLUDE_FROM_ALL own_code.cpp)
target_link_libraries(falx_lint PRIVATE falx_llvm)
target_compile_options(falx_lint PRIVATE -O0)
set_target_properties(falx_lint PROPERTIES PREFIX "")
add_dependencies(falx_lint falx_headers_standard falx_headers_backend falx_headers_runtime falx_headers_llvm
  falx_headers_unit_test falx_headers_device_test falx_driver_flags)

add_library(falx_precompiled_headers OBJECT precompiled_headers.cpp)
target_link_libraries(falx_precompiled_headers PRIVATE falx_internal)

add_test(NAME folder_cycles COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/folder_cycles.sh" "${PROJECT_SOURCE_DIR}/src")
add_test(NAME folder_cycles_can_fail COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/folder_cycles_test.sh")
add_test(NAME llvm_versions COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/llvm_versions.sh" "${PROJECT_SOURCE_DIR}")
set_tests_properties(folder_cycles folder_cycles_can_fail llvm_versions PROPERTIES LABELS unit)
