# `falx test`, as a user runs it.
foreach(case devices wrong_values crash hang no_code mistakes)
  add_test(NAME falx_test.${case}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${case} "${PROJECT_BINARY_DIR}")
  set_tests_properties(falx_test.${case} PROPERTIES TIMEOUT 600)
endforeach()
