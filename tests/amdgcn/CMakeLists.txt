# A few files of the device suite, which print, use atomics and call the maths library. `./dev amd` compiles them all.
add_test(NAME amdgcn_every_processor
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/build_suite.sh" "${PROJECT_BINARY_DIR}" hip atomics kernel_output moved_code)
set_tests_properties(amdgcn_every_processor PROPERTIES LABELS compiler SKIP_RETURN_CODE 77 TIMEOUT 600)
