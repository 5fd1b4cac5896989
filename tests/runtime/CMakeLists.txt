falx_add_unit_test(runtime_decisions SOURCES decisions.cpp task_engine.cpp)

# It calls functions that libfalx hides, so it links that library's objects.
falx_add_sycl_program(runtime_replay replay.cpp)
target_sources(runtime_replay PRIVATE "$<FILTER:$<TARGET_OBJECTS:falx>,EXCLUDE,exit_handlers>")
target_compile_options(runtime_replay PRIVATE -fsycl-targets=host:baseline)
target_link_libraries(runtime_replay PRIVATE "$<TARGET_PROPERTY:falx,LINK_LIBRARIES>" GTest::gtest_main)
falx_register_test(runtime_replay unit)

set(library "${CMAKE_CURRENT_BINARY_DIR}/library.so")
add_custom_command(OUTPUT "${library}"
  COMMAND "${FALX_PLAIN_BUILD}/bin/falx++" -fsycl-targets=native_cpu -shared -fPIC ${FALX_CROSS_FLAGS}
          "${CMAKE_CURRENT_SOURCE_DIR}/library.cpp" -o "${library}"
  DEPENDS library.cpp falx "${FALX_PLAIN_BUILD}/${FALX_RESOURCE_DIR}/falx-plugin.so" VERBATIM)
add_custom_target(runtime_library DEPENDS "${library}")
if(FALX_PLAIN_BUILD STREQUAL PROJECT_BINARY_DIR)
  add_dependencies(runtime_library falx_compiler)
endif()

falx_add_sycl_program(runtime_process process.cpp drivers.cpp graphs.cpp growth.cpp stalls.cpp sub_buffers.cpp
  hip.cpp intel_gpus.cpp switches.cpp textures.cpp threads.cpp wsl_and_jetson.cpp)
target_compile_options(runtime_process PRIVATE -fsycl-targets=all,hip:gfx90a)
falx_use_header_set(runtime_process device_test)
target_include_directories(runtime_process PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(runtime_process PRIVATE FALX_TEST_LIBRARY="${library}")
# Once loaded, the stand-ins are what `dlopen` finds under the drivers' names.
target_link_libraries(runtime_process PRIVATE GTest::gtest_main stand_in_cuda stand_in_hip falx_stand_in_opencl
  falx_opencl_headers)
add_dependencies(runtime_process runtime_library)
falx_register_test(runtime_process unit)
