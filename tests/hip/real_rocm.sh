#!/usr/bin/env bash
# Usage: real_rocm.sh declarations|library COMPILER FALX_TOOL
# Checks Falx against each ROCm in FALX_TEST_ROCM, which is a list of folders like PATH. It needs no GPU.
set -euo pipefail
part=$1 compiler=$2 tool=$3
root=$(dirname "$(readlink -f "$0")")/../..
IFS=: read -ra installations <<<"${FALX_TEST_ROCM:-/opt/rocm}"
checked=0

check_declarations() {
  [[ -f $1/include/hip/hip_runtime_api.h ]] || return 0
  "$compiler" -x c++ -std=c++20 -fsyntax-only -Wno-deprecated-declarations -D__HIP_PLATFORM_AMD__ \
    -I"$root/src" -I"$root/include" -isystem "$1/include" "$root/tests/hip/real_headers.inc"
  echo "The declarations agree with the headers in $1"
  checked=$((checked + 1))
}

# Loading finds every function that Falx requires, or the listing would name the one that it lacks.
check_library() {
  compgen -G "$1/lib/libamdhip64.so.*" >/dev/null || return 0
  local listing expected='hip +the HIP runtime finds no GPU: hipError(No|Invalid)Device$'
  [[ ! -e /dev/kfd ]] || expected='hip:0'
  # conda-forge's build needs the C++ library that is beside it, and cannot share its LLVM with the tests' PoCL.
  listing=$(OCL_ICD_VENDORS=$root/tests/hip LD_LIBRARY_PATH=$1/lib ROCM_PATH=$1 "$tool" ls 2>&1) || listing+=" (status $?)"
  if ! grep -E "$expected" <<<"$listing" || [[ $listing == *"(status "* ]]; then
    printf 'With the library in %s, the listing lacks "%s":\n%s\n' "$1" "$expected" "$listing"
    exit 1
  fi
  checked=$((checked + 1))
}

for installation in "${installations[@]}"; do "check_$part" "$installation"; done
if ((checked == 0)); then
  echo "Skipped: no ROCm is in ${installations[*]}. Set FALX_TEST_ROCM, as ./dev test does."
  exit 77
fi
