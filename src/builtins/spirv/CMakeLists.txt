set(library "${FALX_BUILD_RESOURCE_DIR}/spirv-builtins.bc")
set(source "${CMAKE_CURRENT_SOURCE_DIR}/reports.cpp")
add_custom_command(OUTPUT "${library}" DEPENDS "${source}" "${PROJECT_SOURCE_DIR}/src/image/spirv_abi.hpp" VERBATIM
  COMMAND "${FALX_CLANG}" -std=c++17 -O1 -Wall -Wextra -Werror -fno-exceptions -fno-builtin -fno-stack-protector
          -I "${PROJECT_SOURCE_DIR}/src" -emit-llvm -c "${source}" -o "${library}")
add_custom_target(falx_spirv_builtins DEPENDS "${library}")
add_dependencies(falx_compiler falx_spirv_builtins)
install(FILES "${library}" DESTINATION ${FALX_RESOURCE_DIR})

# Never built: it gives editors and linters the file's flags.
add_library(falx_spirv_builtins_source OBJECT EXCLUDE_FROM_ALL "${source}")
target_link_libraries(falx_spirv_builtins_source PRIVATE falx_internal)
