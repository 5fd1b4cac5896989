# Each version of the stand-in has a folder of its own, for LD_LIBRARY_PATH to name. ROCM_PATH can name its parent.
file(GLOB stand_in_sources CONFIGURE_DEPENDS stand_in/*.cpp)
add_library(stand_in_hip_code OBJECT ${stand_in_sources})
target_compile_options(stand_in_hip_code PRIVATE -O0)
target_include_directories(stand_in_hip_code PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(stand_in_hip_code PRIVATE falx_internal)

function(add_stand_in name version)
  add_library(${name} SHARED $<TARGET_OBJECTS:stand_in_hip_code>)
  set_target_properties(${name} PROPERTIES
    OUTPUT_NAME amdhip64 SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/${name}/lib")
endfunction()
add_stand_in(stand_in_hip 7)
add_stand_in(stand_in_hip_5 5)
target_link_options(stand_in_hip_5 PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/stand_in/rocm_5.map")

falx_add_unit_test(hip_backend_tests SOURCES back_end.cpp discovery.cpp launches.cpp
  LIBRARIES falx_backend_hip stand_in_hip)

# These check Falx against ROCm itself: each installation that FALX_TEST_ROCM lists.
foreach(part declarations library)
  add_test(NAME hip_real_${part} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/real_rocm.sh" ${part}
    "${CMAKE_CXX_COMPILER}" $<TARGET_FILE:falx_tool>)
  set_tests_properties(hip_real_${part} PROPERTIES LABELS unit SKIP_RETURN_CODE 77 TIMEOUT 120)
endforeach()
