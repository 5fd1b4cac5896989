# Clang loads this and supplies the symbols of its own libraries.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(falx-plugin MODULE ${sources})
target_link_libraries(falx-plugin PRIVATE falx_lowering_unit)
target_precompile_headers(falx-plugin PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
set_target_properties(falx-plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${FALX_BUILD_RESOURCE_DIR}")
add_dependencies(falx_compiler falx-plugin)
install(TARGETS falx-plugin DESTINATION ${FALX_RESOURCE_DIR})
