#!/usr/bin/env bash
# check.sh CASE SOURCE BUILD: checks that the build's libfalx is compatible with the last release.
set -euo pipefail
export LC_ALL=C

release=5baaee61fb0c05a977262e44e363a63672034f0f
source_folder=$2 build_folder=$3
listed_names=$source_folder/tests/released/exported_names.txt
library=$build_folder/lib/libfalx.so.1
work=$build_folder/tests/released/$1

# shellcheck source=tests/support/verdicts.sh
source "$source_folder/tests/support/verdicts.sh"

names_in() { nm --dynamic --defined-only --format=just-symbols "$1" | sort; }

case_names() {
  local lost
  [[ -s $listed_names ]] || fail "$listed_names is empty"
  lost=$(names_in "$library" | comm -13 - "$listed_names" | c++filt)
  [[ -z $lost ]] || fail "libfalx no longer exports: $lost"
  echo "all $(wc -l <"$listed_names") names are exported"
}

# run_on_new_library PROGRAM: binds every name at the start, so that a missing one fails even if it is never called.
run_on_new_library() {
  local loaded
  loaded=$(LD_LIBRARY_PATH=$build_folder/lib ldd "$1" | sed -n 's/.*libfalx.so.1 => \(.*\) (0x.*/\1/p')
  [[ $loaded -ef $library ]] || fail "$1 would use $loaded"
  LD_LIBRARY_PATH=$build_folder/lib LD_BIND_NOW=1 "$1" || fail "$1, built by the release, fails on this libfalx"
}

case_programs() {
  [[ ${FALX_LONG_TESTS:-} ]] || skip "it builds the last release; set FALX_LONG_TESTS=1"
  git -C "$source_folder" cat-file -e "$release" 2>/dev/null || skip "this checkout's git history lacks $release"
  rm -rf "$work"
  mkdir -p "$work/source"
  cd "$work"
  git -C "$source_folder" archive "$release" | tar -x -C source

  local prefix=${FALX_RELEASE_PREFIX:-}
  if [[ -z $prefix ]]; then
    prefix=$work/build
    env -u CC -u CXX cmake -S source -B "$prefix" -G Ninja -DFALX_BUILD_TESTS=OFF -DFALX_BUILD_EXAMPLES=OFF
    cmake --build "$prefix" --parallel "$(nproc)"
  fi
  [[ -x $prefix/bin/falx++ ]] || fail "FALX_RELEASE_PREFIX=$prefix has no bin/falx++; give an absolute path"
  names_in "$prefix/lib/libfalx.so.1" | diff - "$listed_names" || fail "$prefix does not export the release's names"

  # Link with DT_RUNPATH rather than DT_RPATH, so that LD_LIBRARY_PATH can override which libfalx is loaded.
  local compile=("$prefix/bin/falx++" -std=c++20 -O1 "-Wl,--enable-new-dtags") name
  for name in hello learning cpu_fallback; do
    "${compile[@]}" "source/examples/$name/$name.cpp" -o "$name"
    run_on_new_library "./$name"
  done
  "${compile[@]}" -I source/tests source/tests/support/{device_test,driver_faults}.cpp \
    source/tests/device/{queues,buffers,reductions,kernel_output}.cpp -lgmock -lgtest -o device_tests
  run_on_new_library ./device_tests
}

"case_$1"
