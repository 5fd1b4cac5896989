falx_add_part(falx_lowering falx_llvm falx_image)
falx_add_folders(.)
