find_package(rapidcheck REQUIRED)
if(CMAKE_CROSSCOMPILING)
  set(FALX_MPIRUN NOTFOUND) # This machine's could not start the programs.
else()
  find_program(FALX_MPIRUN mpirun)
endif()

falx_add_unit_test(selection_rules SOURCES rules.cpp settings.cpp grammars.cpp tool.cpp new_backend.cpp
  LIBRARIES falx_cli falx_selection rapidcheck)
target_compile_definitions(selection_rules PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}")

# The tests below run the examples.
if(NOT FALX_BUILD_EXAMPLES)
  return()
endif()

add_library(selection_library SHARED library.cpp)
falx_compile_as_sycl(selection_library library.cpp)
target_compile_options(selection_library PRIVATE -fsycl-targets=native_cpu)

# The probe has no kernel, so the plain compiler builds it. Its twin links the library.
add_library(selection_probe_code OBJECT probe.cpp)
target_compile_options(selection_probe_code PRIVATE -O0)
target_link_libraries(selection_probe_code PUBLIC falx falx_internal)
add_executable(selection_probe)
target_link_libraries(selection_probe PRIVATE selection_probe_code)
add_executable(selection_linking_probe)
target_link_libraries(selection_linking_probe PRIVATE selection_probe_code -Wl,--no-as-needed selection_library)

falx_add_unit_test(selection_programs SOURCES programs.cpp LIBRARIES falx_selection)
target_compile_definitions(selection_programs PRIVATE
  TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}" MPIRUN="${FALX_MPIRUN}" SYCL_LS="$<TARGET_FILE_DIR:falx_tool>/sycl-ls"
  STAND_IN_FOLDERS="$<TARGET_FILE_DIR:stand_in_cuda>:$<TARGET_FILE_DIR:falx_stand_in_opencl>:$<TARGET_FILE_DIR:stand_in_hip>"
  ROCM_5="$<TARGET_FILE_DIR:stand_in_hip_5>/..")
add_dependencies(selection_programs stand_in_cuda falx_stand_in_opencl stand_in_hip stand_in_hip_5)

set(macros FALX PROBE LINKING_PROBE LIBRARY LIKE_GPUS LEARNING USER_CHOICE WITHOUT_PTX WITH_PTX)
set(targets falx_tool selection_probe selection_linking_probe selection_library like_gpus learning user_choice
  cpu_fallback cpu_fallback_ptx)
foreach(macro target IN ZIP_LISTS macros targets)
  target_compile_definitions(selection_programs PRIVATE ${macro}="$<TARGET_FILE:${target}>")
  add_dependencies(selection_programs ${target})
endforeach()
