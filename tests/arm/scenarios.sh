#!/usr/bin/env bash
# Building for AArch64, as far as that is quick. Usage: scenarios.sh SCENARIO BUILD_FOLDER LLVM_BIN_FOLDER
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/scenarios.sh
source "$here/../support/scenarios.sh"
top=$here/../..
sysroot=$top/.deps/arm64/root
cross=(--target=aarch64-linux-gnu "--sysroot=$sysroot")

skip() { echo "Skipped: $1" && exit 77; }
needs_sysroot() { [[ -f $sysroot/.installed ]] || skip "there is no sysroot; ./dev test unpacks one on Debian 12"; }
[[ $(uname -m) == x86_64 ]] || skip "this machine is no x86-64 one, so its other tests cover AArch64"

kernels_run_under_qemu_and_are_built_for_every_target() {
  needs_sysroot
  [[ -f $top/.deps/qemu/.installed ]] || skip "there is no qemu-user; ./dev test unpacks it on Debian 12"
  local level
  mkdir lib
  clang++ "${cross[@]}" -std=c++20 -shared -fPIC -fuse-ld=lld -I"$top/src" -I"$top/include" -DFMT_HEADER_ONLY \
    "-DFALX_SLEEF_FILE=\"$sysroot/usr/lib/aarch64-linux-gnu/libsleef.so.3\"" "$here/inputs/launcher.cpp" \
    "$top"/src/{image/*,support/{check,shared_library},backends/host/{aarch64,arm_models,maths}}.cpp -o lib/libfalx.so
  # A kernel that a target leaves out gets a warning.
  falx++ "${cross[@]}" -std=c++20 -Werror -ffalx-verify -fsycl-targets=all,hip:gfx90a -L"$PWD/lib" \
    "$here"/inputs/{kernels,exported}.cpp -o kernels 2>&1 | silent
  llvm-nm kernels | says '\[NEON x32'
  for level in neon baseline; do FALX_HOST_LEVEL=$level "$here/qemu.sh" ./kernels; done
}

what_a_cross_build_lacks_is_named() {
  fails falx++ --target=aarch64-linux-gnu --sysroot="$PWD" -c "$top/examples/hello/hello.cpp" |
    says "note: Clang found no C\+\+ library for aarch64-unknown-linux-gnu; .* --sysroot"
}

kernels_get_landing_pads_under_branch_protection() {
  needs_sysroot
  falx++ "${cross[@]}" -mbranch-protection=standard -S "$top/examples/squares/squares.cpp" -o - |
    grep -v -e cfi -e '^ *//' >code
  grep -A1 -E '^"falx::.*\[AArch64\]":' code | says 'hint.#34|bti'
  grep -A1 '^falx.call.__falx_register_unit:' code | says 'hint.#34|bti'
}

"$1"
