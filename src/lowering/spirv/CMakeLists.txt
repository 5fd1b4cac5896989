falx_add_part(falx_lowering_spirv falx_lowering)
falx_add_folders(.)
