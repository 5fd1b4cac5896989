#!/bin/sh
# qemu.sh PROGRAM [ARGUMENT...] runs an AArch64 program as if the sysroot that ./dev unpacks were the system. A path is
# looked for there first. Nothing is registered with the kernel, so children.cpp brings children back here.
top=$(readlink -f "${0%/*}/../..")
root=$top/.deps/arm64/root
program=$1
shift
case $program in /*) [ ! -e "$root$program" ] || program=$root$program ;; esac
children=$top/build/aarch64-linux-gnu/tests/arm/children.so
[ -f "$children" ] || children=
exec "$top/.deps/qemu/usr/bin/qemu-aarch64-static" -L "$root" ${children:+-E "LD_PRELOAD=$children"} "$program" "$@"
