# CMake never builds this target, which only gives editors and linters the sources' flags. run.py builds them.
file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp sycl/*.cpp falx/*.cpp algorithms/*.cpp programs/*.cpp)
add_library(falx_bench_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(falx_bench_sources PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_compile_options(falx_bench_sources PRIVATE -Wno-unknown-attributes)

falx_add_folders(.)
