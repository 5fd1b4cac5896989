# Intel's GPU compiler builds the SPIR-V of the device suite and of `falx test`. It needs no GPU.
add_executable(ocloc_modules modules.cpp)
target_compile_options(ocloc_modules PRIVATE -O0)
target_link_libraries(ocloc_modules PRIVATE falx_backend_opencl falx_cli)

add_test(NAME ocloc
  COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/compile_all.py" "$<TARGET_FILE:ocloc_modules>"
          "${PROJECT_BINARY_DIR}/tests/bin/device" "$<TARGET_FILE:falx-checks>")
set_tests_properties(ocloc PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2 TIMEOUT 900)
