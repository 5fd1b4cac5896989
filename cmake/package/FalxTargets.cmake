# Defines these for the installation at Falx_PREFIX:
#
#   Falx::falx       libfalx and the SYCL headers
#   Falx::compiler   falx++
#   add_sycl_to_target(TARGET name [SOURCES file...])
#
# That function builds for the targets in the variable FALX_TARGETS, or else in AdaptiveCpp's or hipSYCL's.

if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "Falx's CMake package needs CMake 3.21 or later. With an older one, set CXX to falx++ instead.")
endif()

if(NOT TARGET Falx::falx)
  add_library(Falx::falx SHARED IMPORTED GLOBAL)
  set_target_properties(Falx::falx PROPERTIES
    IMPORTED_LOCATION "${Falx_PREFIX}/lib/libfalx.so"
    IMPORTED_SONAME libfalx.so.1
    INTERFACE_INCLUDE_DIRECTORIES "${Falx_PREFIX}/lib/falx/include"
    INTERFACE_LINK_LIBRARIES "pthread;dl" # The headers call these, which glibc kept apart until 2.34.
    INTERFACE_COMPILE_FEATURES cxx_std_17)
  # A conda environment has a libstdc++ of its own, which the system's compiler must link in place of its older one.
  if(EXISTS "${Falx_PREFIX}/lib/libstdc++.so")
    set_target_properties(Falx::falx PROPERTIES INTERFACE_LINK_DIRECTORIES "${Falx_PREFIX}/lib")
  endif()
  add_executable(Falx::compiler IMPORTED GLOBAL)
  set_target_properties(Falx::compiler PROPERTIES IMPORTED_LOCATION "${Falx_PREFIX}/bin/falx++")
endif()

# falx++ compiles and links the whole target, whatever the project's compiler is. So SOURCES, which other
# implementations need, changes nothing.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET SOURCES)
  if(NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "add_sycl_to_target: \"${arg_TARGET}\" is no target. Write add_sycl_to_target(TARGET name) after "
                        "add_executable or add_library.")
  endif()
  get_target_property(compiler Falx::compiler IMPORTED_LOCATION)
  set(launcher "${compiler}" --falx-launcher)
  set_target_properties(${arg_TARGET} PROPERTIES
    CXX_COMPILER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}" CXX_SCAN_FOR_MODULES OFF)
  foreach(variable FALX_TARGETS ACPP_TARGETS HIPSYCL_TARGETS)
    if(NOT "${${variable}}" STREQUAL "")
      list(JOIN ${variable} "," targets)
      target_compile_options(${arg_TARGET} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fsycl-targets=${targets}>")
      break()
    endif()
  endforeach()
  # Set the property directly. Calling target_link_libraries would force the project to use the same one of its two
  # signatures (with or without PRIVATE).
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Falx::falx)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Falx::falx)
endfunction()
