#!/usr/bin/env bash
# conda.sh CLIENT CHANNEL TOOLS WORK: installs the conda packages from the folder CHANNEL, and uses them on this system
# and on an old one. TOOLS is an environment with bubblewrap, jq, bash, CMake and Ninja. The folder WORK is emptied first.
set -euo pipefail
# shellcheck source=tests/installing/common.sh
source "$(dirname "$0")/common.sh"

client=$1 channel=$2 tools=$3 work=$4
checkout=$(realpath "$here/../..")
compiler=$work/compiler runtime=$work/runtime
rm -rf "$work"
mkdir -p "$work/job"
cd "$work/job"
cp -r "$checkout/examples/hello/hello.cpp" "$here"/{race.cpp,sines,project} .
export FALX_DEVICE=host
unset FALX_TARGETS

create() { "$client" create --quiet --yes --prefix "$1" --override-channels --channel "file://$channel" --channel conda-forge "$2"; }

# on_old_system ENVIRONMENT [BWRAP OPTION...] COMMAND...: runs the command without root, where there is nothing but the
# environment, the current folder, and the loader and shared libraries of glibc 2.28.
on_old_system() {
  local glibc=("$compiler"/*-conda-linux-gnu/sysroot/lib64)
  "$tools/bin/bwrap" --unshare-user --uid 1000 --gid 1000 --ro-bind "${glibc[0]}" /lib64 --symlink lib64 /lib \
    --proc /proc --dev /dev --tmpfs /tmp --ro-bind "$1" "$1" --bind "$PWD" "$PWD" \
    --clearenv --setenv PATH "$1/bin" --setenv LD_BIND_NOW 1 "${@:2}"
}

the_packages_hold_only_what_they_should() {
  local files file binaries=()
  mapfile -t files < <("$tools/bin/jq" -r '.files[]' "$compiler"/conda-meta/falx-*.json)
  files=("${files[@]/#/"$compiler/"}")
  expect_no_maths_library "${files[@]}"
  expect_none "broken links" "$(find "${files[@]}" -lname '/*' -o -xtype l)"
  expect_none "files that name this machine's folders" "$(grep -slF -e "${work%/*}/" -e "$checkout/" -e host_env_placehold "${files[@]}")"
  for file in "${files[@]}"; do
    [[ $file != *.bc ]] || expect_none "a path in $file" "$("$compiler/bin/llvm-dis" <"$file" | grep -F "${work%/*}/")"
    if readelf --file-header "$file" &>/dev/null; then binaries+=("$file"); fi
  done
  [[ ${binaries[*]} == *libfalx.so* && ${binaries[*]} == *falx-plugin.so* ]] || fail "the binaries were not found"
  "$here/glibc.sh" versions "${binaries[@]}"
  expect_none "LLVM in the runtime's environment" "$(find "$runtime/conda-meta" -name '*llvm[-0-9]*' ! -name 'falx-*' -o -name '*clang*')"
}

the_old_system_has_glibc_2_28() {
  [[ $(on_old_system "$runtime" /lib64/libc.so.6) == *"version 2.28."* ]] || fail "the old system has another glibc"
}

an_old_system_builds_and_runs_programs() {
  on_old_system "$compiler" falx++ hello.cpp -o hello
  expect_example on_old_system "$compiler" ./hello
  expect_every_target "$compiler/bin/falx" hello
  on_old_system "$compiler" falx++ sines/*.cpp -o sine_test
  on_old_system "$compiler" ./sine_test || fail "the sines are wrong"
  expect_every_target "$compiler/bin/falx" sine_test
  on_old_system "$compiler" falx++ -fsycl-targets=hip:gfx90a hello.cpp -o for_amd
  [[ $("$compiler/bin/falx" explain for_amd) == *"amdgcn (gfx90a"* ]] || fail "there is no code for AMD GPUs"
  "$here/glibc.sh" versions hello sine_test for_amd
}

a_missing_maths_library_is_explained() {
  expect_refusal "set CUDA_HOME" on_old_system "$compiler" --tmpfs "$compiler/nvvm" falx++ -fsycl-targets=cuda,no-host sines/*.cpp
}

the_checker_sees_the_threads_of_an_old_system() {
  on_old_system "$compiler" falx++ -g -fsanitize=sycl race.cpp -lpthread -o race
  expect_refusal "race.cpp:11" on_old_system "$compiler" --unsetenv PATH ./race
}

cmake_finds_the_package_on_an_old_system() {
  # shellcheck disable=SC2016 # The inner shell expands it.
  on_old_system "$compiler" --ro-bind "$tools" "$tools" --symlink "$tools/bin/bash" /bin/sh /bin/sh -c \
    'PATH=$PATH:$0/bin && cmake -S project -B old -G Ninja && cmake --build old' "$tools"
  [[ $(on_old_system "$compiler" old/app) == 328350 ]] || fail "the project gave the wrong sum"
  "$here/glibc.sh" versions old/app
}

the_runtime_alone_runs_programs() {
  expect_example on_old_system "$runtime" --setenv LD_LIBRARY_PATH "$runtime/lib" ./hello
  on_old_system "$runtime" falx test host --timeout 200
}

three_libraries_are_all_that_a_program_ships_with() {
  mkdir -p shipped/lib
  cp "$compiler"/lib/{libfalx.so.1,libstdc++.so.6,libgcc_s.so.1} shipped/lib
  # shellcheck disable=SC2016 # The loader expands it.
  on_old_system "$compiler" falx++ -fsycl-targets=host:baseline hello.cpp -Wl,-rpath,'$ORIGIN/lib' -o shipped/hello
  expect_example on_old_system "$PWD/shipped" shipped/hello
}

# expect_only_the_environment [COMMAND...]: falx++, run through the command, must use no program, header or library of
# this system's.
expect_only_the_environment() {
  local used
  "$@" /usr/bin/env "PATH=$compiler/bin" falx++ -v -MD -MF headers -Wl,--trace hello.cpp -o here >libraries 2>programs
  mapfile -t used < <({ sed -n 's/^ "\([^"]*\)".*/\1/p' programs && tr ' ' '\n' <headers && cat libraries; } | grep '^/')
  [[ ${used[*]} == *clang*ld*stdlib.h*crt1.o* ]] || fail "the files that falx++ used were not found"
  expect_none "files of the system" "$(realpath -m "${used[@]}" | grep -vF -e "$compiler/" -e "${TMPDIR:-/tmp}/hello-")"
  expect_example env -i ./here
}

this_system_lends_nothing_to_a_build() {
  expect_only_the_environment env -i
  expect_only_the_environment "$client" run --prefix "$compiler"
}

the_compiler_of_this_system_links_the_library() {
  command -v g++ >/dev/null || { echo "skipped: there is no g++" && return; }
  PATH=$PATH:$tools/bin build_project project -G Ninja -DCMAKE_CXX_COMPILER=g++ "-DCMAKE_PREFIX_PATH=$compiler"
  expect_right build/app "$compiler"
}

an_opencl_driver_runs_the_programs() {
  [[ $("$runtime/bin/falx" ls) == *opencl:0* ]] || { echo "skipped: no OpenCL driver takes SPIR-V" && return; }
  FALX_DEVICE=opencl expect_example ./hello
  FALX_DEVICE=opencl ./sine_test || fail "the sines are wrong"
}

"$tools/bin/bwrap" --unshare-user --ro-bind / / true || skip "bubblewrap needs user namespaces, which this system does not allow"
create "$compiler" falx
create "$runtime" falx-runtime
for test in the_packages_hold_only_what_they_should the_old_system_has_glibc_2_28 an_old_system_builds_and_runs_programs \
  a_missing_maths_library_is_explained the_checker_sees_the_threads_of_an_old_system cmake_finds_the_package_on_an_old_system \
  the_runtime_alone_runs_programs three_libraries_are_all_that_a_program_ships_with this_system_lends_nothing_to_a_build \
  the_compiler_of_this_system_links_the_library an_opencl_driver_runs_the_programs; do
  echo "== ${test//_/ }"
  "$test"
done
