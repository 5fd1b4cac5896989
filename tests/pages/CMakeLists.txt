# Other folders' tests, run again as if on an Arm system with larger pages. The checker's scenarios use the library too.
add_library(large_pages MODULE large_pages.cpp)
set_target_properties(large_pages PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(large_pages PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(falx_unit_tests large_pages)

foreach(kib 16 64)
  foreach(part host cuda)
    add_test(NAME pages_of_${kib}_kib.${part} COMMAND ${part}_backend_tests)
    set_tests_properties(pages_of_${kib}_kib.${part} PROPERTIES LABELS unit TIMEOUT 300
      ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:large_pages>;STAND_IN_PAGE_KIB=${kib}")
  endforeach()
endforeach()
falx_add_scenarios(pages)
