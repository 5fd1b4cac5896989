set(library "${FALX_BUILD_RESOURCE_DIR}/common-builtins.bc")
set(source "${CMAKE_CURRENT_SOURCE_DIR}/c_library.cpp")
add_custom_command(OUTPUT "${library}" DEPENDS "${source}" VERBATIM
  COMMAND "${FALX_CLANG}" -std=c++17 -O1 -Xclang -disable-llvm-passes -Wall -Wextra -Werror -fno-exceptions
          -emit-llvm -c "${source}" -o "${library}")
add_custom_target(falx_common_builtins DEPENDS "${library}")
add_dependencies(falx_compiler falx_common_builtins)
install(FILES "${library}" DESTINATION ${FALX_RESOURCE_DIR})

# Never built: it gives editors and linters the file's flags.
add_library(falx_common_builtins_source OBJECT EXCLUDE_FROM_ALL "${source}")
