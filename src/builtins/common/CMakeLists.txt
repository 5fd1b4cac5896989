# These follow the host's calling convention, and falx++ can build for either architecture. They include no header.
foreach(architecture x86_64 aarch64)
  set(flags --target=${architecture}-linux-gnu -Xclang -disable-llvm-passes)
  falx_add_builtins(common-${architecture} c_library.cpp ${flags})
  falx_add_builtins(complex-${architecture} complex.cpp ${flags})
endforeach()
