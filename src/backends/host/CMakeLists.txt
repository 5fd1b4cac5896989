find_path(FALX_HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
falx_add_backend(host)
target_include_directories(falx_backend_host SYSTEM PRIVATE "${FALX_HWLOC_INCLUDE_DIR}")
target_compile_definitions(falx_backend_host PRIVATE FALX_VERSION="${PROJECT_VERSION}")

# maths.cpp holds a copy of this file.
find_library(FALX_SLEEF libsleef.so.3 REQUIRED DOC "SLEEF's shared library, version 3.5.1 or later")
set_source_files_properties(maths.cpp PROPERTIES
  COMPILE_DEFINITIONS "FALX_SLEEF_FILE=\"${FALX_SLEEF}\"" OBJECT_DEPENDS "${FALX_SLEEF}")
