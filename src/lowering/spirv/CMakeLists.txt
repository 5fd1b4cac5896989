falx_add_lowering(spirv)
falx_add_folders(.)
