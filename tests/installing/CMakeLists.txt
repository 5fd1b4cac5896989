set(script "${CMAKE_CURRENT_SOURCE_DIR}/check.sh")
foreach(case tarball library find_package pkg_config other_names onemath no_onemath onedpl deb glibc subproject git_clone)
  add_test(NAME installing_${case} COMMAND "${script}" ${case} "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
  set_tests_properties(installing_${case} PROPERTIES SKIP_RETURN_CODE 77 LABELS installing)
endforeach()
set_tests_properties(installing_tarball PROPERTIES FIXTURES_SETUP unpacked)
set_tests_properties(installing_library installing_find_package installing_pkg_config installing_other_names
  installing_onemath installing_no_onemath installing_onedpl PROPERTIES FIXTURES_REQUIRED unpacked)
set_tests_properties(installing_tarball installing_deb PROPERTIES RESOURCE_LOCK cpack)
