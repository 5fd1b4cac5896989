# The major version of LLVM. For another, give rattler-build `--variant llvm=21`.
llvm: ["22"]
# The oldest libstdc++ that the packages run with.
gcc: ["14"]
# The oldest glibc that the packages, and the programs that they build, run with.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
