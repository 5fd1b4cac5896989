# Falx is built by the Clang that it drives, so that the plugin and the compiler agree on every type.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++ REQUIRED)
  find_program(CMAKE_C_COMPILER NAMES clang-22 clang REQUIRED)
endif()
