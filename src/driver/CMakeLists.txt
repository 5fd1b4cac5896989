find_program(FALX_TABLEGEN llvm-tblgen HINTS "${FALX_LLVM_BIN}" "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE tablegen_includes)
add_custom_command(OUTPUT flags.inc DEPENDS flags.td VERBATIM
  COMMAND "${FALX_TABLEGEN}" -gen-opt-parser-defs ${tablegen_includes} "${CMAKE_CURRENT_SOURCE_DIR}/flags.td" -o flags.inc)
add_custom_target(falx_driver_flags DEPENDS flags.inc)

# Clang's table of options and the few parts of LLVM that falx++ needs are linked statically. falx++ starts once for
# every source file, and the shared libLLVM and libclang-cpp are slow to load.
add_library(falx_driver STATIC arguments.cpp command_line.cpp onemath.cpp rocm.cpp sanitizers.cpp targets.cpp triple.cpp)
add_dependencies(falx_driver falx_driver_flags)
target_include_directories(falx_driver SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/..")
target_link_libraries(falx_driver PUBLIC falx_targets)
# The table is a library of its own from Clang 22 on, and was part of the driver's before.
find_library(FALX_CLANG_OPTIONS NAMES libclangOptions.a libclangDriver.a PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
target_link_libraries(falx_driver PUBLIC "${FALX_CLANG_OPTIONS}")
foreach(library LLVMBinaryFormat LLVMTargetParser LLVMOption LLVMSupport LLVMDemangle)
  target_link_libraries(falx_driver PUBLIC "${LLVM_LIBRARY_DIR}/lib${library}.a")
endforeach()

add_executable(falx++ main.cpp process.cpp)
target_compile_definitions(falx++ PRIVATE
  FALX_CLANG="${FALX_LLVM_PROGRAMS}/clang++" FALX_RESOURCE_DIR="${FALX_RESOURCE_DIR}" FALX_VERSION="${PROJECT_VERSION}")
target_link_libraries(falx++ PRIVATE falx_driver)
target_link_options(falx++ PRIVATE LINKER:--gc-sections)
set_target_properties(falx++ PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(falx_compiler falx++)
install(TARGETS falx++ DESTINATION bin)
install(FILES falx++.1 DESTINATION share/man/man1)
