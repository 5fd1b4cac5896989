# This links no library of LLVM's, so that any Clang can load it.
add_library(falx-clang-check MODULE check.cpp)
target_include_directories(falx-clang-check SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_include_directories(falx-clang-check PRIVATE "${PROJECT_SOURCE_DIR}/src")
set_target_properties(falx-clang-check PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${FALX_BUILD_RESOURCE_DIR}")
add_dependencies(falx_compiler falx-clang-check)
install(TARGETS falx-clang-check DESTINATION ${FALX_RESOURCE_DIR})
