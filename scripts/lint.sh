#!/usr/bin/env bash
# Checks the given files, or all of the project's. Run it through `./dev lint`, which sets up the tools and build/.
set -euo pipefail

files=("$@")
(($# > 0)) || mapfile -t files < <(git ls-files --cached --others --exclude-standard)
status=0

# shellcheck source=scripts/setup.sh
source scripts/setup.sh
tool() { type -P "$1-$preferred_llvm" || echo "$1"; }

# check PATTERN COMMAND...: gives COMMAND the files whose names match.
check() {
  printf '%s\n' "${files[@]}" | { grep -E "$1" || true; } | xargs --no-run-if-empty --delimiter '\n' "${@:2}" || status=1
}

check '\.(c|h|cpp|hpp|cu|cuh)$' "$(tool clang-format)" --dry-run --Werror
check '\.sh$|^dev$|^\.ci/run$' shellcheck --external-sources
if command -v ruff >/dev/null; then
  check '\.py$' ruff check --quiet --no-cache
  check '\.py$' ruff format --quiet --no-cache --diff
fi
check '\.py$' mypy --strict --cache-dir build/mypy --no-error-summary

# clang-tidy checks only the files that the build compiles, and the headers that they include. That leaves out the
# tests' inputs, some of which are wrong on purpose.
compiled=$(sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' build/compile_commands.json)
mapfile -t files < <(realpath --no-symlinks -- "${files[@]}" | grep -xFf <(echo "$compiled") || true)
# Remove the flags that only falx++ knows. Precompiled headers are not validated, because falx++ built some with extra
# flags, and compiler warnings are off, because the build already reports them.
sed -E 's/ -f(sycl|falx)[^ ]*//g' build/compile_commands.json >build/tests/lint/compile_commands.json
check '\.cpp$' --max-procs "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --max-args 1 "$(tool clang-tidy)" --quiet \
  -p build/tests/lint --load build/tests/lint/falx_lint.so --extra-arg=-Xclang --extra-arg=-fno-validate-pch --extra-arg=-w

exit "$status"
