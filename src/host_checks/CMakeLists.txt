# Clang loads this only under -fsanitize=sycl.
add_library(falx-host-checks MODULE plugin.cpp)
target_link_libraries(falx-host-checks PRIVATE falx_llvm)
falx_use_header_set(falx-host-checks llvm)
set_target_properties(falx-host-checks PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${FALX_BUILD_RESOURCE_DIR}")
add_dependencies(falx_compiler falx-host-checks)
install(TARGETS falx-host-checks DESTINATION ${FALX_RESOURCE_DIR})
