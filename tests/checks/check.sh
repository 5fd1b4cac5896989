#!/usr/bin/env bash
# check.sh CASE BUILD_FOLDER: runs `falx test` on this machine's devices, and on a stand-in driver that misbehaves.
set -euo pipefail

build=$2
falx=$build/bin/falx
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  cat out >&2
  exit 1
}

# expect STATUS ARGUMENT...: runs falx test, and leaves what it prints in the file `out`.
expect() {
  local status=0
  "$falx" test "${@:2}" >out 2>&1 || status=$?
  ((status == $1)) || fail "falx test ${*:2} ended with $status, not $1"
}

says() { grep -qE -- "$1" out || fail "no line matches $1"; }

# Its copies and fills are real, and its kernels do nothing.
use_stand_in() { export LD_LIBRARY_PATH=$build/tests/stand_in/opencl STAND_IN_OPENCL=gpu; }

# An OpenCL driver has to build every kernel, which is slow, so only the long tests try one.
case_devices() {
  local id
  for id in $("$build/bin/sycl-ls" | sed -n 's/^\[[^]]*\]\[\([^]]*\)\].*/\1/p'); do
    [[ $id != opencl:* || -n ${FALX_LONG_TESTS:-} ]] || continue
    expect 0 "$id" --timeout 200
    says "^$id passes: [4-9][0-9] passed, 0 failed"
  done
  expect 0 --json --timeout 200 ' CPU '
  python3 - <<'END' || fail "the JSON is wrong"
import json
report = json.load(open("out"))
assert (report["format"], report["passed"], report["device"]["id"]) == ("falx-test", True, "host:0")
assert {"name": "assert", "outcome": "pass", "details": ""} in report["checks"]
assert {"name": "peer copies", "outcome": "skip", "details": "the platform has no other device"} in report["checks"]
END
}

case_wrong_values() {
  use_stand_in
  expect 1 opencl:1 --timeout 200
  says '^Testing opencl:1 \(G1\)'
  says '^FAIL  single task: the value is 2779096485, not 42$'
  says '^  failed +range, 1 dimension: value 0 is 2779096485, not [0-9]+$'
  says '^skip  sub-groups of 64: the device has no sub-groups of 64$'
  # Only the checks that launch no kernel may pass.
  [[ $(grep '^pass' out) == $'pass  copies and fills\npass  peer copies' ]] || fail "a kernel that did nothing passed"
}

case_crash() {
  use_stand_in
  STAND_IN_OPENCL_CRASH=clEnqueueNDRangeKernel expect 1 opencl --timeout 200
  says '^FAIL  single task: the process died of signal 11'
  says '^pass  peer copies'
  says '^FAIL  assert: the process died of signal 11'
}

case_hang() {
  use_stand_in
  STAND_IN_OPENCL_HANG=clEnqueueNDRangeKernel expect 1 opencl --timeout 1
  says '^FAIL  single task: it hung, and was stopped after 1 s'
  says '^----  assert: the device has hung twice'
  says '^opencl:0 FAILS: . passed, 2 failed, 0 skipped, [0-9]+ not run'
}

# make_compiler PROGRAM: makes a falx++ that notes its arguments, and whose output is that program.
make_compiler() {
  # shellcheck disable=SC2016
  printf '#!/bin/sh\necho "$*" >%s/command\nshift $(($# - 1))\nln -s "%s" "$1"\n' "$scratch" "$1" >bin/falx++
}

# The built-in checks have no code for the device. The compiler is missing, then fails, then makes no code, then works.
case_no_code() {
  mkdir -p bin lib/falx
  cp "$falx" bin
  falx=$scratch/bin/falx
  ln -s "$build/tests/runtime/library.so" lib/falx/falx-checks
  ln -s "$build/lib/falx/checks" lib/falx
  use_stand_in
  expect 1 opencl
  says "^FAIL  code for the device: the checks have no SPIR-V for opencl:0, .*bin/falx\+\+: install Falx's compiler"

  printf '#!/bin/sh\necho "error: install the libraries" >&2\nexit 1\n' >bin/falx++
  chmod +x bin/falx++
  expect 1 opencl
  says '^error: install the libraries'
  says '^opencl:0 FAILS: 0 passed, 1 failed'

  make_compiler "$build/tests/runtime/library.so"
  expect 1 opencl
  says '^FAIL  code for the device: .* made none: .*has no SPIR-V'

  make_compiler "$build/lib/falx/falx-checks"
  mkdir temporary
  TMPDIR=$scratch/temporary expect 1 opencl --timeout 200
  says '^pass  copies and fills'
  says 'kernels +built just now with -fsycl-targets=spir64'
  grep -q -- '-fsycl-targets=spir64 .*/lib/falx/checks/main.cpp' command || fail "falx++ was given $(cat command)"
  rmdir temporary || fail "the built program was left behind"
}

case_mistakes() {
  use_stand_in
  expect 1 opencl:7
  says 'matches no usable device'
  expect 1 level_zero
  says 'ask for opencl in place of level_zero'
  expect 1 opnecl
  says 'opencl'
  expect 1 --timeout 0
  says 'write 1 or more'
  expect 2 cpu gpu
}

"case_$1"
