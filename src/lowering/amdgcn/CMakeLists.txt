falx_add_lowering(amdgcn falx_support)
set_source_files_properties(code_generator.cpp PROPERTIES COMPILE_DEFINITIONS "FALX_CLANG=\"${FALX_LLVM_PROGRAMS}/clang\"")
