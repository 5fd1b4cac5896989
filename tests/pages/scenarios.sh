#!/usr/bin/env bash
# falx++ as if on a system with larger pages. Usage: scenarios.sh SCENARIO BUILD_FOLDER LLVM_BIN_FOLDER
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/scenarios.sh
source "$here/../support/scenarios.sh"
large_pages=$2/tests/large_pages.so

# A script in the linker's place shows what Clang was given.
clangs_heap_gets_huge_pages_only_where_they_are_small() {
  unset GLIBC_TUNABLES
  printf '#!/bin/sh\nprintenv GLIBC_TUNABLES || echo none\n' >show
  chmod +x show
  falx++ -c -x c++ /dev/null -o empty.o
  LD_PRELOAD=$large_pages STAND_IN_PAGE_KIB=64 falx++ --ld-path="$PWD/show" empty.o | says '^none$'
  if (($(getconf PAGESIZE) == 4096)); then falx++ --ld-path="$PWD/show" empty.o | says hugetlb=1; fi
}

"$1"
