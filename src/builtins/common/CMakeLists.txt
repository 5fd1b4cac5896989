falx_add_builtins(common c_library.cpp -Xclang -disable-llvm-passes)
