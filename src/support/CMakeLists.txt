falx_add_part(falx_support)
