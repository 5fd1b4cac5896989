falx_add_builtins(spirv printf.cpp -fno-builtin)
