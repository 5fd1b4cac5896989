#!/usr/bin/env bash
# deb.sh FOLDER: installs the .deb files in FOLDER with apt, over a single package like that of 0.1.0, and uses them.
# Run it as root in a mount namespace of its own. It changes only overlays, which it keeps in the current folder.
set -euo pipefail
# shellcheck source=tests/installing/common.sh
source "$(dirname "$0")/common.sh"

[[ ! /proc/self/ns/mnt -ef /proc/$PPID/ns/mnt ]] || fail "run this under unshare --mount"
for folder in usr etc var; do
  mkdir -p "overlays/$folder"/{upper,work}
  mount -t overlay overlay -o "lowerdir=/$folder,upperdir=overlays/$folder/upper,workdir=overlays/$folder/work" "/$folder"
done
# Hide any CUDA toolkit, so that kernels take their maths from the libclc that the package depends on.
[[ ! -d /usr/local/cuda ]] || mount -t tmpfs tmpfs /usr/local/cuda
unset CUDA_HOME CUDA_PATH
# CMake looks for a package beside each folder of PATH, which may name another Falx.
PATH=/usr/bin:$PATH
apt() { DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends "$@"; }

# Version 0.1.0 had the files of both packages, and a copy of a maths library.
for package in "$1"/*.deb; do dpkg-deb --extract "$package" old; done
touch old/usr/lib/falx/ptx-maths.bc
mkdir old/DEBIAN
printf '%s\n' 'Package: falx' 'Version: 0.1.0' 'Architecture: all' 'Maintainer: nobody' 'Description: old' >old/DEBIAN/control
dpkg-deb -Znone --build old old.deb
dpkg --install old.deb

apt install "$1"/*.deb
[[ $(dpkg --search /usr/lib/libfalx.so.1) == falx-runtime:* ]] || fail "the runtime has not taken libfalx over"
expect_none "damaged files" "$(dpkg --verify falx falx-runtime | grep -vE ' /usr/share/(doc|man)/')"
expect_no_maths_library /usr/lib/falx
use_compiler /usr
build_project project
expect_right build/app /usr

apt remove falx
[[ ! -e /usr/bin/falx++ ]] || fail "the compiler is still there"
expect_example ./hello
/usr/bin/falx test host --timeout 200
