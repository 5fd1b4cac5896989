# The libraries that every part shares.

string(REGEX MATCH "^[0-9]+" clang_major "${CMAKE_CXX_COMPILER_VERSION}")
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR NOT clang_major IN_LIST FALX_LLVM_VERSIONS)
  list(JOIN FALX_LLVM_VERSIONS " or " versions)
  message(FATAL_ERROR "Falx is built by Clang ${versions}, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Unset CXX or set it to such a Clang, and configure a fresh build "
                      "folder; or run ./dev demo, which installs one.")
endif()

cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
find_program(FALX_CLANG NAMES clang++-${clang_major} clang++ NAMES_PER_DIR HINTS "${compiler_folder}" REQUIRED
             DOC "The Clang that falx++ drives")
file(REAL_PATH "${FALX_CLANG}" clang_file)
cmake_path(GET clang_file PARENT_PATH FALX_LLVM_BIN)
if(FALX_BUILD_COMPILER)
  find_package(LLVM ${clang_major}.1 REQUIRED CONFIG HINTS "${FALX_LLVM_BIN}/../lib/cmake/llvm")
endif()
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)

# FALX_LLVM_PROGRAMS is where an installed Falx finds LLVM's programs. It is absolute, or relative to Falx's prefix.
option(FALX_BESIDE_LLVM "Falx will be installed in LLVM's own prefix, and may move with it" OFF)
set(FALX_LLVM_PROGRAMS "${FALX_LLVM_BIN}")
if(FALX_BESIDE_LLVM)
  set(FALX_LLVM_PROGRAMS bin)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  foreach(program clang clang++ llvm-symbolizer)
    file(CREATE_LINK "${FALX_LLVM_BIN}/${program}" "${PROJECT_BINARY_DIR}/bin/${program}" SYMBOLIC)
  endforeach()
endif()

# fmt is linked statically, so that built programs do not depend on it. Its out-of-line half is compiled once here,
# which is far quicker than compiling it in every file.
if(fmt_VERSION_MAJOR EQUAL 9)
  add_library(falx_fmt STATIC "${CMAKE_CURRENT_LIST_DIR}/fmt_instances.cpp")
  target_include_directories(falx_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  add_library(falx_fmt ALIAS fmt::fmt-header-only)
endif()

# The include paths and libraries that all of Falx's own source uses.
add_library(falx_internal INTERFACE)
target_include_directories(falx_internal INTERFACE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(falx_internal INTERFACE falx_fmt Threads::Threads ${CMAKE_DL_LIBS})

# The parts of the compiler link this. They spend their time inside LLVM, so -O1 loses no speed and builds sooner.
set(FALX_COMPILER_LEVEL -O1 CACHE STRING "How far a Release build optimises the compiler's own code")
mark_as_advanced(FALX_COMPILER_LEVEL)
add_library(falx_llvm INTERFACE)
target_include_directories(falx_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(falx_llvm INTERFACE $<$<CONFIG:Release>:${FALX_COMPILER_LEVEL}>)
# LLVM's assertions quote their templates' arguments, and a lambda's name there would hold the checkout's path.
target_compile_options(falx_llvm INTERFACE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
target_link_libraries(falx_llvm INTERFACE falx_internal LLVM)
