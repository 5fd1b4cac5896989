#!/usr/bin/env bash
# build_suite.sh BUILD_FOLDER TARGETS [NAME...]: compiles those files of the device suite, or all of them, for AMD GPUs.
# Any warning is a failure, except that for the one kernel which no device can run, and whose refusal the suite tests.
set -euo pipefail

compiler=$(realpath "$1")/bin/falx++
targets=$2
cd "$(dirname "$0")/../.."
# shellcheck source=tests/support/verdicts.sh
source tests/support/verdicts.sh

sources=(tests/device/*.cpp)
(($# == 2)) || mapfile -t sources < <(printf 'tests/device/%s.cpp\n' "${@:3}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

compile=("$compiler" -std=c++20 -I tests -I src -DCL_TARGET_OPENCL_VERSION=300 -ffalx-verify "-fsycl-targets=$targets,no-host")
[[ $("${compile[@]}" -### -c "${sources[0]}" 2>&1) == *rocm_libraries=* ]] || skip "ROCm's device libraries are not installed"
"${compile[@]}" -fpch-instantiate-templates -xc++-header cmake/precompiled/device_test.hpp -o "$scratch/headers.pch"

expected="kernel 'lambda_of_size .* requires work-groups larger than"
failed=()
for source in "${sources[@]}"; do
  echo "$source"
  # Only the kernels matter, so LLVM skips its optional passes on the host's code.
  flags=(-mllvm -opt-bisect-limit=0 -mllvm -opt-bisect-verbose=false -c -emit-llvm -o /dev/null)
  # A file that defines a macro before it includes sycl.hpp cannot use the precompiled header.
  [[ $(grep -m 1 '^#' "$source") == '#define'* ]] || flags+=(-include-pch "$scratch/headers.pch")
  if ! "${compile[@]}" "${flags[@]}" "$source" 2>"$scratch/messages" ||
    grep warning: "$scratch/messages" | grep -v "$expected" >/dev/null; then
    cat "$scratch/messages"
    failed+=("$source")
  fi
done
((${#failed[@]} == 0)) || fail "the compiler complained of ${failed[*]}"
