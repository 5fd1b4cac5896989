# shellcheck shell=bash
# What the tests of every kind of package share.

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=tests/support/verdicts.sh
source "$here/../support/verdicts.sh"

# expect_none WHAT FOUND: fails unless FOUND is empty.
expect_none() { [[ -z $2 ]] || fail "$1: $2"; }

# expect_right PROGRAM PREFIX: the program must print the right sum, using the libfalx installed at PREFIX.
expect_right() {
  [[ $("$1") == 328350 ]] || fail "$1 gave the wrong sum"
  local library
  library=$(ldd "$1" | sed -n 's/.*libfalx.so.1 => \(.*\) (0x.*/\1/p')
  [[ $library -ef $2/lib/libfalx.so.1 ]] || fail "$1 uses $library"
}

# build_project PROJECT [CMAKE OPTION...]
build_project() {
  cmake -S "$here/$1" -B build "${@:2}"
  cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# expect_refusal TEXT COMMAND...: the command must fail, and say TEXT.
expect_refusal() {
  local said
  if said=$("${@:2}" 2>&1); then fail "this should fail: ${*:2}"; fi
  [[ $(tr -s ' \n' ' ' <<<"$said") == *"$1"* ]] || fail "expected '$1' in: $said"
}

# expect_example [COMMAND...] PROGRAM: examples/hello must find its sum correct.
expect_example() { [[ $("$@") == *"which is correct." ]] || fail "the example failed: $*"; }

# expect_no_maths_library FILE...: none may be NVIDIA's libdevice or LLVM's libclc, under any name.
expect_no_maths_library() {
  expect_none "maths libraries" "$(find "$@" -name ptx-maths.bc -o -name 'libdevice*' -o -name '*.bc' -size +256k)"
}

# expect_every_target FALX PROGRAM
expect_every_target() {
  [[ $("$1" explain "$2") == *"built for host, ptx ("*"), spirv"* ]] || fail "$2 lacks a target's code"
}

# use_compiler PREFIX: builds and runs the example and a program with maths, for the default targets.
use_compiler() {
  FALX_TARGETS='' "$1/bin/falx++" "$here/../../examples/hello/hello.cpp" -o hello
  expect_example ./hello
  FALX_TARGETS='' "$1/bin/falx++" "$here"/sines/*.cpp -o sines
  ./sines || fail "the sines are wrong"
  expect_every_target "$1/bin/falx" sines
}
