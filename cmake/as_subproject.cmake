# Under add_subdirectory or FetchContent, Falx is built as an external project, since it needs Clang and its own
# flags whatever compiler the parent uses. The parent gets the same targets as from find_package(Falx).

include(ExternalProject)

set(Falx_PREFIX "${CMAKE_CURRENT_BINARY_DIR}/build")
# A nested make shares its parent's jobs only if it is called as $(MAKE).
set(build_command "${CMAKE_COMMAND}" --build <BINARY_DIR>)
if(CMAKE_GENERATOR MATCHES Makefiles)
  set(build_command "$(MAKE)")
endif()
ExternalProject_Add(falx_build
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}"
  BINARY_DIR "${Falx_PREFIX}"
  CONFIGURE_COMMAND "${CMAKE_COMMAND}" -E env --unset=CC --unset=CXX
    "${CMAKE_COMMAND}" -S <SOURCE_DIR> -B <BINARY_DIR> -G "${CMAKE_GENERATOR}"
    "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
    -DFALX_BUILD_TESTS=OFF -DFALX_BUILD_EXAMPLES=OFF
  BUILD_COMMAND ${build_command}
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS "${Falx_PREFIX}/lib/libfalx.so" "${Falx_PREFIX}/bin/falx++"
  INSTALL_COMMAND "")

# An imported target's include folder must exist before the build.
file(MAKE_DIRECTORY "${Falx_PREFIX}/lib/falx")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include" "${Falx_PREFIX}/lib/falx/include" SYMBOLIC)

include("${CMAKE_CURRENT_LIST_DIR}/package/FalxTargets.cmake")
add_dependencies(Falx::falx falx_build)
add_dependencies(Falx::compiler falx_build)
