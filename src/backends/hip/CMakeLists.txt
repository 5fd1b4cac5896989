falx_add_backend(hip)
