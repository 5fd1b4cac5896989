falx_add_lowering(amdgcn)
