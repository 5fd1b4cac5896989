falx_add_builtins(spirv reports.cpp -fno-builtin)
