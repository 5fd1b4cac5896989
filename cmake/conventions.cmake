# What every target of the project shares. The build folder is laid out as an installation is.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror -ffunction-sections -fdata-sections)

set(FALX_RESOURCE_DIR lib/falx)
set(FALX_BUILD_RESOURCE_DIR "${PROJECT_BINARY_DIR}/${FALX_RESOURCE_DIR}")
file(MAKE_DIRECTORY "${FALX_BUILD_RESOURCE_DIR}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${FALX_BUILD_RESOURCE_DIR}/include" SYMBOLIC)

find_program(FALX_CLANG NAMES clang++-22 clang++ REQUIRED DOC "The Clang 22 that falx++ drives")
file(REAL_PATH "${FALX_CLANG}" clang_file)
cmake_path(GET clang_file PARENT_PATH FALX_LLVM_BIN)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS "${FALX_LLVM_BIN}/../lib/cmake/llvm")
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)

# fmt is linked in, so that built programs do not depend on it. Compiling it once is far quicker than in every file.
if(fmt_VERSION_MAJOR EQUAL 9)
  add_library(falx_fmt STATIC "${CMAKE_CURRENT_LIST_DIR}/fmt_instances.cpp")
  target_include_directories(falx_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  add_library(falx_fmt ALIAS fmt::fmt-header-only)
endif()

# The source's own include paths.
add_library(falx_internal INTERFACE)
target_include_directories(falx_internal INTERFACE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(falx_internal INTERFACE falx_fmt Threads::Threads)

# For the compiler's parts. Their time is spent inside LLVM, so -O1 costs nothing and builds sooner.
add_library(falx_llvm INTERFACE)
target_include_directories(falx_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(falx_llvm INTERFACE $<$<CONFIG:Release>:-O1>)
target_link_libraries(falx_llvm INTERFACE falx_internal LLVM)

# Adds each topmost folder at or under `folder` that has a CMakeLists.txt.
function(falx_add_folders folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  if(EXISTS "${folder}/CMakeLists.txt" AND NOT folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    add_subdirectory("${folder}")
  elseif(IS_DIRECTORY "${folder}")
    file(GLOB children CONFIGURE_DEPENDS LIST_DIRECTORIES true "${folder}/*")
    foreach(child IN LISTS children)
      falx_add_folders("${child}")
    endforeach()
  endif()
endfunction()

# A static library of the current folder's sources, linked to the libraries that follow its name.
function(falx_add_part name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC falx_internal ${ARGN})
endfunction()

# A program of the given sources, compiled and linked by this build's falx++.
function(falx_add_sycl_program name)
  add_executable(${name} ${ARGN})
  set(launcher "${PROJECT_BINARY_DIR}/bin/falx++" --falx-launcher)
  set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}")
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${name} PRIVATE falx)
  add_dependencies(${name} falx_compiler)
  set_source_files_properties(${ARGN} PROPERTIES OBJECT_DEPENDS "${FALX_BUILD_RESOURCE_DIR}/falx-plugin.so")
endfunction()
