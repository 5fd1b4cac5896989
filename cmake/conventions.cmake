# Settings and functions that every target shares. The build folder has the same layout as an installation.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror -fPIC -ffunction-sections -fdata-sections)

# Instrumented code cannot be loaded into Clang, nor can another architecture's. So a sanitized build, and a cross build,
# take their falx++ from a plain one.
set(FALX_SANITIZE "" CACHE STRING "Sanitizers for the runtime and its tests, as -fsanitize= lists them")
set(FALX_PLAIN_BUILD "${PROJECT_BINARY_DIR}" CACHE PATH "The build folder whose falx++ compiles SYCL programs")
mark_as_advanced(FALX_PLAIN_BUILD)
if(FALX_SANITIZE)
  add_compile_options(-O1 -fsanitize=${FALX_SANITIZE} -fno-sanitize-recover=all -gline-tables-only -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FALX_SANITIZE})
endif()

# An installed file goes into the compiler's package, unless its rule names another component. See packages.cmake.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME compiler)

set(FALX_RESOURCE_DIR lib/falx)
set(FALX_BUILD_RESOURCE_DIR "${PROJECT_BINARY_DIR}/${FALX_RESOURCE_DIR}")
file(MAKE_DIRECTORY "${FALX_BUILD_RESOURCE_DIR}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${FALX_BUILD_RESOURCE_DIR}/include" SYMBOLIC)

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

# Makes a static library from the current folder's sources, and links it to the libraries listed after its name.
function(falx_add_part name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC falx_internal ${ARGN})
  if(ARGN MATCHES "falx_llvm|falx_lowering")
    falx_use_header_set(${name} llvm)
  else()
    falx_use_header_set(${name} standard)
  endif()
endfunction()

# Makes falx++ the compiler and linker of a target, and rebuilds the given sources when the plugin changes.
function(falx_compile_as_sycl name)
  set(launcher "${FALX_PLAIN_BUILD}/bin/falx++" --falx-launcher)
  set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}")
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${name} PRIVATE falx)
  if(FALX_PLAIN_BUILD STREQUAL PROJECT_BINARY_DIR)
    add_dependencies(${name} falx_compiler)
  endif()
  set(plugin "${FALX_PLAIN_BUILD}/${FALX_RESOURCE_DIR}/falx-plugin.so")
  set_source_files_properties(${ARGN} PROPERTIES OBJECT_DEPENDS "${plugin}")
endfunction()

function(falx_add_sycl_program name)
  add_executable(${name} ${ARGN})
  falx_compile_as_sycl(${name} ${ARGN})
endfunction()
