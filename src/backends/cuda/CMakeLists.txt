falx_add_backend(cuda)
