# falx_add_builtins(NAME SOURCE FLAG...) makes NAME-builtins.bc, which the compiler links into kernels.
function(falx_add_builtins name source)
  set(library "${FALX_BUILD_RESOURCE_DIR}/${name}-builtins.bc")
  # The source is included into an empty file, because bitcode records the path of its main file.
  add_custom_command(OUTPUT "${library}" DEPENDS ${source} DEPFILE ${name}.d VERBATIM
    COMMAND "${FALX_CLANG}" -std=c++17 -O1 -Wall -Wextra -Werror -fno-exceptions -fno-stack-protector ${FALX_CROSS_FLAGS} ${ARGN}
            -MD -MF ${name}.d -I "${PROJECT_SOURCE_DIR}/src" -include "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
            -emit-llvm -c -x c++ /dev/null -o "${library}")
  add_custom_target(falx_${name}_builtins DEPENDS "${library}")
  add_dependencies(falx_compiler falx_${name}_builtins)
  install(FILES "${library}" DESTINATION ${FALX_RESOURCE_DIR})

  # Never built: it gives editors and linters the file's flags.
  add_library(falx_${name}_builtins_source OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(falx_${name}_builtins_source PRIVATE falx_internal)
endfunction()

falx_add_folders(.)
