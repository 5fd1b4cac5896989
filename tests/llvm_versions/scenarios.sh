#!/usr/bin/env bash
# What happens when Falx meets another version of LLVM. Usage: scenarios.sh SCENARIO BUILD_FOLDER LLVM_BIN_FOLDER
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
inputs=$here/../compiler/inputs
# shellcheck source=tests/support/scenarios.sh
source "$here/../support/scenarios.sh"
own=$(clang -dumpversion | cut -d. -f1)

# The one function that tells Clang's version is replaced, so that the test needs no second Clang.
a_clang_of_another_version_is_refused_with_both_versions() {
  echo 'int main() {}' >main.cpp
  for other in $((own - 1)) $((own + 1)); do
    echo "void LLVMGetVersion(unsigned* major, unsigned* minor, unsigned* patch) { *major = $other; }" |
      clang -shared -fPIC -x c - -o other.so
    for action in -c -E -fsyntax-only; do
      LD_PRELOAD=$PWD/other.so fails falx++ "$action" main.cpp |
        says "^falx[+]+: error: .* built for Clang $own, but /.*clang.* is Clang $other; install Clang $own"
    done
  done
  [[ ! -e main.o ]]
}

# LLVM 21 knows neither, and builds for the level before.
the_newest_nvidia_gpus_get_ptx_from_any_llvm() {
  falx++ -fsycl-targets=cuda:sm_88,cuda:sm_110,no-host -c "$inputs/debugged.cpp" 2>warnings
  llvm-objcopy --dump-section .falx.images=images debugged.o
  for level in 88 110; do
    built=$(sed -n "s/.*does not know sm_$level: building for sm_\([0-9]*\).*/\1/p" warnings)
    ((${built:=$level} <= level))
    strings images | says "^[.]target sm_$built\$"
  done
}

an_object_of_a_newer_llvm_is_refused_when_its_kernels_are_linked() {
  falx++ -fPIC -c -DANSWER=1 "$inputs/answer.cpp"
  python3 "$here/from_the_future.py" answer.o
  fails falx++ -shared answer.o -o library.so | says "compiled with LLVM 99, which this Falx's LLVM $own cannot read; link"
  [[ ! -e library.so ]]
}

a_library_of_a_newer_llvm_is_refused_only_if_it_cannot_be_read() {
  compile_with() {
    printf '%s\n' 'define float @__ocml_erf_f32(float %x) {' "$1" 'ret float %y }' | llvm-as -disable-verify -o ocml.bc
    python3 "$here/from_the_future.py" ocml.bc
    falx++ -fsycl-targets=amd_gpu_gfx942 --rocm-path=. -DMATHS -c "$inputs/amd.cpp"
  }
  compile_with '%y = fadd float %x, 1.0' 2>&1 | silent
  fails compile_with '%y = fadd float %y, 1.0' | says "ocml.bc was built with LLVM 99, and this Falx's LLVM $own cannot"
}

"$1"
