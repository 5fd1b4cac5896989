# shellcheck shell=bash disable=SC2154 # ./dev and setup.sh set the variables.
# Sourced by ./dev: tests AArch64 on an x86-64 machine, under qemu-user. Debian's packages are only unpacked.

sysroot=$deps/arm64/root

# unpack_sysroot PURPOSE...: apt gets lists of its own, so the system's architectures stay as they are.
unpack_sysroot() {
  local wanted apt=$deps/arm64/apt
  mapfile -t wanted < <(packages 2 "$@" | tr ' ' '\n' | not_yet_in "$sysroot")
  ((${#wanted[@]} > 0)) || return 0
  mkdir -p "$apt/lists/partial"
  printf '%s "%s";\n' APT::Architecture arm64 APT::Architectures arm64 Dir::State::Lists "$apt/lists" \
    Dir::State::status /dev/null Dir::Cache "$apt" >"$apt/settings"
  APT_CONFIG=$apt/settings apt-get update -qq || return 1
  APT_CONFIG=$apt/settings unpack_from_debian "$sysroot" "${wanted[@]}" || return 1
  # An absolute link would lead out of the sysroot.
  find "$sysroot" -type l -lname '/*' -exec sh -c 'ln -sfnr "$0$(readlink "$1")" "$1"' "$sysroot" {} \;
}

# set_up_arm PURPOSE...
set_up_arm() {
  [[ $(uname -m) == x86_64 ]] && command -v apt-get >/dev/null || return 1
  unpack_sysroot "$@" || return 1
  # Debian 12's other build of qemu-user aborts if a forked child starts a thread. Installing this one would register it
  # with the kernel.
  unpack_from_debian "$deps/qemu" qemu-user-static || return 1
  find "$deps/qemu/usr/bin" -mindepth 1 ! -name qemu-aarch64-static -delete
}

# The AArch64 falx++ runs Debian's Clang for that architecture, under the emulator too.
build_example_on_arm() {
  "$emulator" "$cross/bin/falx++" "--sysroot=$sysroot" -fuse-ld=lld examples/hello/hello.cpp -o "$cross/hello"
  "$emulator" "$cross/hello"
}

check_on_arm() {
  local file includes=()
  for file in tests/checker/cases/{work_items,commands,memory}.cpp; do includes+=(-include "$file"); done
  build/bin/falx++ "${cross_flags[@]}" -std=c++20 -O0 -fsanitize=sycl "${includes[@]}" tests/checker/cases/main.cpp \
    -o "$cross/checker_cases"
  # The checker reserves all the addresses that it can get, and qemu would fill the memory with a record of each page.
  (ulimit -v 30000000 && "$emulator" "$cross/checker_cases")
}

run_on_large_pages() {
  local program
  python3 tests/arm/pad_loader.py "$sysroot/lib/ld-linux-aarch64.so.1" "$cross/loader"
  for program in "$cross"/tests/bin/device/* "$cross/tests/bin/unit/host_backend_tests"; do
    echo "${program##*/}"
    QEMU_PAGESIZE=65536 "$emulator" "$cross/loader" "$program" --gtest_brief=1 '--gtest_filter=-absent.*'
  done
}

# dev_arm [PART...]
dev_arm() {
  local part parts=("$@") all=(device runtime pages images fuzz checker compiler)
  # The cross build is where falx++ looks for AArch64's libfalx.
  local cross=build/aarch64-linux-gnu emulator=$PWD/tests/arm/qemu.sh
  local cross_flags=(--target=aarch64-linux-gnu "--sysroot=$sysroot")
  (($# > 0)) || parts=("${all[@]}")
  for part in "${parts[@]}"; do
    [[ " ${all[*]} " == *" $part "* ]] || refuse "arm has no part \"$part\"; its parts are: ${all[*]}"
  done
  prepare_tests
  set_up_ptxas
  set_up_arm sysroot whole-sysroot || { echo "dev: arm needs Debian 12 on x86-64" >&2 && exit 1; }
  build build falx_compiler
  configure "$cross" --toolchain cmake/aarch64.cmake "-DCMAKE_SYSROOT=$sysroot" "-DFALX_PLAIN_BUILD=$PWD/build" \
    "-DCMAKE_CROSSCOMPILING_EMULATOR=$emulator" -DFALX_COMPILER_LEVEL=-O0 # That compiler builds only one file.
  build "$cross" falx falx_emulated_children
  for part in "${parts[@]}"; do
    say "AArch64: $part"
    case $part in
      device)
        build "$cross" falx_device_tests
        run_tests "$cross" --label-regex device
        ;;
      runtime)
        build "$cross" falx_runtime_tests
        run_tests "$cross" --label-regex runtime --label-exclude device
        ;;
      pages)
        build "$cross" falx_device_tests host_backend_tests
        run_on_large_pages
        ;;
      images)
        build build image_validity
        build "$cross" falx_device_tests
        PATH=$(dirname "$PTXAS"):$PATH build/tests/image/image_validity "$cross"/tests/bin/device/*
        ;;
      fuzz)
        python3 tests/random/fuzz.py --seeds 0-499 --targets baseline,neon,cuda,opencl --emulator "${emulator@Q}" \
          "--flags=-ffalx-verify ${cross_flags[*]@Q}"
        ;;
      checker)
        build "$cross" falx_checker
        check_on_arm
        ;;
      compiler)
        build "$cross" falx_compiler
        build_example_on_arm
        ;;
    esac
  done
}
