#!/usr/bin/env bash
# patched_ptx.sh PROGRAM STAND_IN_FOLDER: NVIDIA's assembler must take, with no warning, all the PTX that the runtime
# gives the driver for PROGRAM. $PTXAS names the assembler.
set -euo pipefail
program=$1 stand_in=$2 ptxas=${PTXAS:-ptxas}

if ! command -v "$ptxas" >/dev/null; then
  echo "Skipped: there is no ptxas. ./dev test installs it from conda-forge, where it has micromamba, mamba or conda."
  exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# assemble LEVEL FALX_DISABLE PATTERN...: some module must have each pattern, or its patch went untested.
assemble() {
  local folder pattern module
  folder=$(mktemp -d -p "$work")
  LD_LIBRARY_PATH=$stand_in${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} STAND_IN_CUDA_PTX=$folder STAND_IN_CUDA_LEVEL=$1 \
    FALX_DISABLE=$2 FALX_DEVICE=cuda "$program"
  for pattern in "${@:3}"; do
    grep -qE "$pattern" "$folder"/*.ptx || { echo "No module for sm_$1 has $pattern" && exit 1; }
  done
  for module in "$folder"/*.ptx; do
    "$ptxas" --warning-as-error -O1 --gpu-name "sm_$1" "$module" -o "$work/code" || { cat -n "$module" && exit 1; }
  done
}

# Only a noalias version has the load of four words.
patches=('mov\.b32 %r[0-9]+, 0x[0-9a-f]+;' 'mov\.b64 %rd[0-9]+, 0xffffffff;' '^\.maxntid 1024, 1, 1' '^\.reqntid 16, 8, 1'
  '^\.minnctapersm 1' 'ld\.global\.nc\.v4' 'falx_fill' '\.loc')
assemble 90 "" "${patches[@]}" 'griddepcontrol\.wait' 'griddepcontrol\.launch_dependents'
# Each width and sign of a division, and a narrow argument.
FALX_SPECIALIZE=always assemble 90 "" 'mul\.hi\.u32 %' 'mul\.hi\.u64 %' 'mad\.hi\.s32 %q' 'mad\.hi\.s64 %q' \
  'mov\.b16 %rs[0-9]+, 0x1;' '%hidden0'
FALX_SPECIALIZE=stress assemble 90 "" 'mov\.u32\s+%r[0-9]+, %falx_block;'
assemble 75 "" "${patches[@]}"
assemble 90 all '// falx-const' '// falx-wait'
