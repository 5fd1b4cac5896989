# shellcheck shell=bash
# A script of scenarios sources this file, and has the arguments SCENARIO BUILD_FOLDER LLVM_BIN_FOLDER. It then runs in
# an empty folder, with the build's programs on PATH.
set -euo pipefail
# conda-forge keeps FileCheck in libexec.
PATH=$2/bin:$3:$3/../libexec/llvm:$PATH
export FALX_TARGETS=host:baseline

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# fails COMMAND...: the command must fail. Its messages go to standard output.
fails() {
  if "$@" 2>&1; then
    echo "expected to fail: $*" >&2
    exit 1
  fi
}

# says PATTERN: standard input must hold the pattern.
says() {
  local text
  text=$(cat)
  grep -qE -- "$1" <<<"$text" || { printf 'expected /%s/ in:\n%s\n' "$1" "$text" >&2 && exit 1; }
}

# silent: standard input must be empty.
silent() { ! grep ''; }
