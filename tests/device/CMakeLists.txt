# Each file here is one program of the suite that runs on every device.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM stem)
  falx_add_device_test(device_${stem} "${source}")
endforeach()
# It defines a macro before it includes sycl.hpp.
set_source_files_properties(value_types.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(device_interop PRIVATE falx_opencl_headers falx_support)
target_link_libraries(device_drivers PRIVATE falx_support)

# Results must not depend on the runtime's optimisations.
foreach(stem buffers queues)
  add_test(NAME device_${stem}_unoptimised COMMAND device_${stem})
  set_tests_properties(device_${stem}_unoptimised PROPERTIES LABELS device TIMEOUT 300 ENVIRONMENT FALX_DISABLE=all)
endforeach()

# Scalar code has its own way to run a sub-group, in which unoptimised code is a case apart.
foreach(stem sub_groups non_uniform_groups)
  add_test(NAME device_${stem}_baseline COMMAND device_${stem} --gtest_filter=*/host_0)
  set_tests_properties(device_${stem}_baseline PROPERTIES LABELS device TIMEOUT 300 ENVIRONMENT FALX_HOST_LEVEL=baseline)
endforeach()
falx_add_sycl_program(device_sub_groups_unoptimised sub_groups.cpp non_uniform_groups.cpp)
target_link_libraries(device_sub_groups_unoptimised PRIVATE falx_test_support)
target_include_directories(device_sub_groups_unoptimised PRIVATE ..)
target_compile_options(device_sub_groups_unoptimised PRIVATE -O0 -fsycl-targets=host:baseline -ffalx-verify)
add_dependencies(falx_device_tests device_sub_groups_unoptimised)
add_test(NAME device_sub_groups_unoptimised COMMAND device_sub_groups_unoptimised --gtest_filter=*/host_0)
set_tests_properties(device_sub_groups_unoptimised PROPERTIES LABELS device TIMEOUT 300)
