#!/usr/bin/env bash
# -fsanitize=sycl as people use it. Usage: scenarios.sh SCENARIO BUILD_FOLDER LLVM_BIN_FOLDER
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/scenarios.sh
source "$here/../support/scenarios.sh"
inputs=$here/inputs
large_pages=$2/tests/large_pages.so

# reports COMMAND...: the command must end with the checker's status. Its messages go to standard output.
reports() {
  local status=0
  "$@" 2>&1 || status=$?
  ((status == 66)) || { echo "expected status 66, not $status: $*" >&2 && exit 1; }
}

# The cases are one file here, so that sycl.hpp is parsed once.
each_fault_is_reported_and_its_twin_is_not() {
  local file includes=()
  for file in "$here"/cases/{work_items,commands,memory}.cpp; do includes+=(-include "$file"); done
  falx++ -std=c++20 "${FALX_TEST_LEVEL:--O0}" -fsanitize=sycl -ffalx-verify "${includes[@]}" "$here/cases/main.cpp" -o cases
  ./cases
  LD_PRELOAD=$large_pages STAND_IN_PAGE_KIB=64 ./cases
}

a_report_is_the_same_in_every_run_and_obeys_its_settings() {
  falx++ -fsanitize=sycl -fsycl-targets=cuda,no-host -c "$inputs/blur.cpp"
  fails falx++ blur.o | says "link this program with -fsanitize=sycl"
  falx++ -fsanitize=sycl blur.o -o blur
  reports ./blur >first
  FileCheck "$inputs/blur.cpp" <first
  FALX_DEVICE=cuda reports ./blur | diff first -

  local text
  for text in 'race:blur' 'race:^mean$' '*:inputs/*.cpp:29' $'\xef\xbb\xbf# Meant.\r\n Race : "mean", \r\n'; do
    printf %s "$text" >suppressions
    FALX_SANITIZE_SUPPRESSIONS=suppressions ./blur 2>&1 | silent
  done
  for text in 'race:other' 'out-of-bounds:blur' 'race:blur.cpp:2' 'race:^ean'; do
    echo "$text" >suppressions
    FALX_SANITIZE_SUPPRESSIONS=suppressions reports ./blur | diff first -
  done
  printf '\nraces:blur\n' >suppressions
  FALX_SANITIZE_SUPPRESSIONS=suppressions reports ./blur | says 'suppressions:2: "races" is no kind of report'
  FALX_SANITIZE_SUPPRESSIONS=absent reports ./blur | says 'cannot read "absent"'

  FALX_SANITIZE_HALT=yes reports ./blur | says "stopping at the first report"
  FALX_SANITIZE_MEMORY=' 2 MiB ' reports ./blur | diff first -
  FALX_SANITIZE_MEMORY=2m reports ./blur 1048576 | says "more than its limit of 2.0 MiB of memory"
  FALX_SANITIZE_MEMORY=lots reports ./blur | says "which is no size"
}

checked_code_works_beside_unchecked_code_and_other_sanitizers() {
  falx++ -c "$inputs/unchecked.cpp"
  falx++ -O1 -fsanitize=undefined,sycl -fopenmp "$inputs/mixed.cpp" unchecked.o -o mixed
  ./mixed 2>&1 | silent
  reports ./mixed external | says "SUMMARY: SYCL checker: race .*unchecked.cpp:7"
  reports ./mixed openmp | says "SUMMARY: SYCL checker: command-race .*mixed.cpp:27"
  ./mixed overflow 2>&1 | says "signed integer overflow"
}

"$1"
