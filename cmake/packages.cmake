# Configures the two .deb files and the tarball, which cpack makes. The conda recipe is in conda/.
#
# The installed files are in these components:
#
#   runtime        All that a built program needs, and the falx tool. It needs no LLVM.
#   compiler       All that builds a program.
#   this_machine   Links to files of the machine that built Falx. No package holds them.
#   tarball        The page that says what the tarball needs. Only the tarball holds it.

# A package needs a glibc and a libstdc++ no older than those whose headers it was built with.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${FALX_CROSS_FLAGS} -dM -E -include cstddef -x c++ /dev/null
  OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ".*#define __GLIBC_MINOR__ ([0-9]+).*" "2.\\1" glibc_version "${macros}")
string(REGEX REPLACE ".*#define _GLIBCXX_RELEASE ([0-9]+).*" "\\1" libstdcxx_version "${macros}")

configure_file(cmake/package/README.txt.in package/README.txt @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/README.txt" DESTINATION . COMPONENT tarball EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/package/components.cmake")
set(CPACK_PACKAGE_NAME falx)
set(CPACK_PACKAGE_FILE_NAME "falx-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The Falx project")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME falx-runtime)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "This package runs the programs that Falx has built, on the best device at hand.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "libc6 (>= ${glibc_version}), libstdc++6 (>= ${libstdcxx_version}), libgcc-s1")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "libhwloc15, ocl-icd-libopencl1")
# Until 0.2.0, the package falx held these files too.
set(CPACK_DEBIAN_RUNTIME_PACKAGE_REPLACES "falx (<< 0.2.0)")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_BREAKS "falx (<< 0.2.0)")

set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME falx)
set(CPACK_DEBIAN_COMPILER_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_COMPILER_DESCRIPTION "This package builds unmodified SYCL code with Clang ${llvm}.")
set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS "falx-runtime (= ${PROJECT_VERSION}), clang-${llvm}, libllvm${llvm}, libclc-${llvm}")
set(CPACK_DEBIAN_COMPILER_PACKAGE_RECOMMENDS "lld-${llvm}, llvm-${llvm}")
set(CPACK_DEBIAN_COMPILER_PACKAGE_SUGGESTS "librange-v3-dev, rocm-device-libs")
include(CPack)
