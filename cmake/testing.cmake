# The two kinds of test program. Each is one ctest test, named after its target.

find_package(GTest REQUIRED)

falx_add_header_set(unit_test falx_internal GTest::gmock)
target_compile_options(falx_headers_unit_test PRIVATE -O0)
falx_add_header_set(device_test GTest::gmock)
falx_compile_as_sycl(falx_headers_device_test)

# Each of these targets builds the test programs that have one ctest label.
add_custom_target(falx_unit_tests)
add_custom_target(falx_device_tests)
add_custom_target(falx_runtime_tests)

function(falx_register_test name label)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin/${label}")
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 300)
  if(CMAKE_CROSSCOMPILING)
    set_tests_properties(${name} PROPERTIES TIMEOUT 3600) # An emulator is slow, above all in a forked child.
  endif()
  add_dependencies(falx_${label}_tests ${name})
  # Label the tests of libfalx itself, which ./dev sanitize runs. The tests of compiled kernels are not sanitized.
  if(name MATCHES "^(runtime|selection)_|_backend_tests$|^image_table$|^device_(queues|buffers|devices)$")
    set_property(TEST ${name} APPEND PROPERTY LABELS runtime)
    add_dependencies(falx_runtime_tests ${name})
  endif()
endfunction()

# falx_add_unit_test(NAME SOURCES ... LIBRARIES ...): plain C++ that tests a part from the inside.
function(falx_add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  if(arg_LIBRARIES MATCHES falx_lowering)
    falx_use_header_set(${name} llvm)
  else()
    target_compile_options(${name} PRIVATE -O0)
    falx_use_header_set(${name} unit_test)
  endif()
  target_link_libraries(${name} PRIVATE falx_internal ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  falx_register_test(${name} unit)
endfunction()

# falx_add_device_test(NAME SOURCE ...): a SYCL program whose DEVICE_TESTs run on every device that it finds.
function(falx_add_device_test name)
  falx_add_sycl_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE falx_test_support)
  target_compile_options(${name} PRIVATE -ffalx-verify)
  falx_use_header_set(${name} device_test)
  falx_register_test(${name} device)
endfunction()

# falx_add_scenarios(GROUP): each function of this folder's scenarios.sh whose name is a sentence is a test.
function(falx_add_scenarios group)
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/scenarios.sh")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
  file(STRINGS "${script}" scenarios REGEX "^[a-z]+_[a-z0-9_]+\\(\\) {$")
  list(TRANSFORM scenarios REPLACE "\\(.*" "")
  foreach(scenario IN LISTS scenarios)
    add_test(NAME ${group}.${scenario} COMMAND "${script}" ${scenario} "${PROJECT_BINARY_DIR}" "${FALX_LLVM_BIN}")
    set_tests_properties(${group}.${scenario} PROPERTIES LABELS compiler SKIP_RETURN_CODE 77 TIMEOUT 300)
  endforeach()
endfunction()
