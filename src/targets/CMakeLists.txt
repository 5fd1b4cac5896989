falx_add_part(falx_targets falx_image)
target_include_directories(falx_targets SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
