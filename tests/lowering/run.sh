#!/usr/bin/env bash
# run.sh TEST RESOURCE_FOLDER LLVM_BIN: runs each "; RUN:" line of a test on IR, such as
#
#   ; RUN: lower ptx show=hoist-loads | check
#   ; RUN: lower ptx show=hoist-loads disabled=hoist-loads | check --check-prefix=OFF
#
# `lower` is falx-lower on the test's IR, after prelude.ll and with the verifier after each step. `check` is FileCheck.
# The IR is for x86-64, unless the line starts with `host=aarch64`.
set -euo pipefail
here=$(dirname "$0")
test=$1
# conda-forge keeps FileCheck in libexec.
PATH=$2:$3:$3/../libexec/llvm:$PATH

# shellcheck disable=SC2317,SC2329 # The RUN lines call it.
lower() { cat "$here/${host:-x86_64}.ll" "$here/prelude.ll" "$test" | falx-lower "$1" - verify=1 "${@:2}"; }
# shellcheck disable=SC2317,SC2329
check() { FileCheck "$test" "$@"; }

mapfile -t commands < <(sed -n 's/^; RUN: //p' "$test")
((${#commands[@]} > 0))
for command in "${commands[@]}"; do
  echo "$command"
  eval "$command"
done
