falx_add_builtins(amdgcn printf.cpp -fno-builtin)
