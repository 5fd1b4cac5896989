# The major versions of LLVM that Falx builds with, the preferred one first.
set(FALX_LLVM_VERSIONS 22 21)

# Falx is built by the Clang that it drives, so that the plugin and the compiler agree on every type.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  list(TRANSFORM FALX_LLVM_VERSIONS PREPEND clang++- OUTPUT_VARIABLE cxx_names)
  list(TRANSFORM FALX_LLVM_VERSIONS PREPEND clang- OUTPUT_VARIABLE c_names)
  # Folders come before names, so that an environment at the front of PATH wins over the system's newer Clang.
  find_program(CMAKE_CXX_COMPILER NAMES ${cxx_names} NAMES_PER_DIR)
  find_program(CMAKE_CXX_COMPILER NAMES clang++ REQUIRED)
  cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
  find_program(CMAKE_C_COMPILER NAMES ${c_names} clang HINTS "${compiler_folder}" NAMES_PER_DIR REQUIRED)
endif()
