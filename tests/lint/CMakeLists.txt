# What clang-tidy needs: this plugin, the precompiled headers that the compile commands name, and generated headers.
add_library(falx_lint MODULE EXCLUDE_FROM_ALL own_code.cpp)
target_link_libraries(falx_lint PRIVATE falx_llvm)
target_compile_options(falx_lint PRIVATE -O0)
set_target_properties(falx_lint PROPERTIES PREFIX "")
add_dependencies(falx_lint falx_headers_standard falx_headers_llvm falx_headers_unit_test falx_headers_device_test
  falx_driver_flags)
