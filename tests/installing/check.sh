#!/usr/bin/env bash
# check.sh CASE SOURCE BUILD: uses Falx as someone who installed it would. It works in FALX_TEST_FOLDER, or else in BUILD.
set -euo pipefail

source_folder=$2 build_folder=$3
# shellcheck source=tests/installing/common.sh
source "$source_folder/tests/installing/common.sh"
all_work=${FALX_TEST_FOLDER:-$build_folder/tests/installing}
work=$all_work/$1
moved="$all_work/tarball/moved to here"
# The clone's build is kept, because it takes many minutes.
[[ $1 == git_clone ]] || rm -rf "$work"
mkdir -p "$work"
cd "$work"
export FALX_TARGETS=host:baseline FALX_DEVICE=host

make_package() { cpack --config "$build_folder/CPackConfig.cmake" -G "$1" -B .; }

case_tarball() {
  make_package TGZ
  mkdir "$moved"
  tar -xf falx-*.tar.gz --strip-components 1 -C "$moved"
  # The tarball must name its Clang, which ./dev may have installed in .deps/.
  expect_none "files that name the checkout" \
    "$(LC_ALL=C grep -rlP "\Q$source_folder/\E(?!\.deps/)|\Q$build_folder/\E" "$moved")"
  expect_none "links that are absolute or broken" "$(find "$moved" -lname '/*' -o -xtype l)"
  expect_none "names of other implementations" \
    "$(find "$moved" -path '*/lib/falx' -prune -o -regextype egrep \
      -iregex '.*/(icpx|clang\+\+|acpp|syclcc|libsycl.*|sycl\.hpp|IntelSYCL|AdaptiveCpp|hipSYCL|ComputeCpp)' -print)"
  expect_no_maths_library "$moved"
  grep -q 'glibc 2\.[0-9]* or later' "$moved/README.txt" || fail "the tarball does not say what it needs"
  local command
  for command in falx falx++ sycl-ls; do
    "$moved/bin/$command" --version
    [[ -f $moved/share/man/man1/$command.1 ]] || fail "$command has no manual page"
  done
  "$moved/bin/falx" test host --timeout 200
  diff -r --exclude CMakeLists.txt "$source_folder/src/checks" "$moved/lib/falx/checks"
}

case_tarball_example() { use_compiler "$moved"; }

case_library() {
  local library=$moved/lib/libfalx.so
  [[ -s $moved/share/doc/falx/SLEEF-LICENSE.txt ]] || fail "SLEEF's licence is not installed"
  [[ $(readelf -d "$library") == *'soname: [libfalx.so.1]'* ]] || fail "the soname has changed"
  expect_none "run-time dependencies" \
    "$(readelf -d "$library" | grep NEEDED | grep -vE '\[(libstdc\+\+|libgcc_s|libm|libc|libdl|libpthread|ld-linux.*)\.so')"
  nm --dynamic --defined-only --demangle "$library" | cut -d ' ' -f 3- >exports
  grep -q '^falx::version()' exports || fail "falx::version is not exported"
  # src/runtime/exit_handlers.cpp deliberately exports its own versions of two functions of the C++ ABI.
  expect_none "exports of other libraries" "$(grep -vE '(^| )(sycl|falx)::|^__falx_|^__cxa_(atexit|finalize)$' exports)"
  expect_none "exported internals" "$(grep -E '^falx::(backends|image|support|runtime)::' exports)"
}

case_find_package() {
  build_project project -DCMAKE_CXX_COMPILER=g++ "-DCMAKE_PREFIX_PATH=$moved" "-DACPP_TARGETS=host:baseline;hip:gfx906,gfx90a"
  expect_right build/app "$moved"
  grep -q amdhsa--gfx906 build/app || fail "ACPP_TARGETS was not followed"
}

case_pkg_config() {
  # Many versions of pkg-config mishandle a space in a path.
  ln -s "$moved" prefix
  export PKG_CONFIG_PATH=prefix/lib/pkgconfig
  local flags
  read -ra flags <<<"$(pkg-config --cflags --libs falx)"
  "$(pkg-config --variable=cxx falx)" -c "$here/project/squares.cpp"
  g++ "$here/project/main.cpp" squares.o "${flags[@]}" -o app
  LD_LIBRARY_PATH=$moved/lib expect_right ./app "$moved"
}

case_other_names() {
  eval "$("$moved/bin/falx" env)"
  local name
  for name in falx++ icpx dpcpp clang++ acpp syclcc icx clang; do
    [[ $(command -v "$name") -ef $moved/bin/falx++ ]] || fail "$name is not falx++"
  done
  build_project foreign -DCMAKE_CXX_COMPILER=icpx -DCMAKE_C_COMPILER=icx
  expect_right build/app "$moved"
  build/plain_c || fail "icx did not build C as C"
  local objects
  mapfile -t objects < <(find build/CMakeFiles/app.dir -name '*.o')
  g++ "${objects[@]}" -lsycl -o by_name
  LD_LIBRARY_PATH=$moved/lib/falx/compat/lib expect_right ./by_name "$moved"
}

# expect_output TEXT PROGRAM
expect_output() { [[ $("$2") == "$1" ]] || fail "$2 did not print '$1'"; }

# Makes a stand-in for an installed oneMath in that folder. It has oneMath's layout, and one routine.
make_onemath() {
  local headers=$1/include/oneapi name
  mkdir -p "$headers/math/rng" "$1/lib"
  for name in math math/{dft,exceptions,lapack,rng,rng/device,sparse_blas,types}; do
    echo 'namespace oneapi::math {}' >"$headers/$name.hpp"
  done
  echo '#error this deprecated header should be hidden' >"$headers/mkl.hpp"
  echo 'namespace oneapi::math::blas::column_major { float asum(int n, const float* x); }' >"$headers/math/blas.hpp"
  echo 'float oneapi::math::blas::column_major::asum(int n, const float* x) { return n ? *x + asum(n - 1, x + 1) : 0; }' |
    g++ -include "$headers/math/blas.hpp" -shared -fPIC -Wl,-soname,libonemath.so -x c++ - -o "$1/lib/libonemath.so"
}

case_onemath() {
  eval "$("$moved/bin/falx" env)"
  make_onemath "one math"
  export ONEMATH_ROOT="$work/one math"
  ONEMATH_ROOT=' "one math/" ' icpx -Werror -qmkl=sequential "$here/mkl/program.cpp" -o narrow
  icpx -Werror -qmkl-ilp64 -c "$here/mkl/program.cpp"
  icpx -Werror -qmkl program.o -o wide
  (cd / && expect_output "sum 6, offset 0, 4-byte integers" "$work/narrow")
  expect_output "sum 6, offset 0, 8-byte integers" ./wide

  echo '#include <oneapi/mkl.hpp>' >includes.cpp
  icpx -fsyntax-only includes.cpp
  expect_refusal "needs -qmkl" icpx -fsyntax-only "$here/mkl/program.cpp"
  expect_refusal "has only BLAS" icpx -fsyntax-only -x c++ - <<<'#include <oneapi/mkl/vm.hpp>'
  expect_refusal "'cluster' in -qmkl" icpx -qmkl=cluster includes.cpp

  mkdir -p own/oneapi
  echo '#error my own header' >own/oneapi/mkl.hpp
  expect_refusal "my own header" icpx -qmkl -isystem own -fsyntax-only includes.cpp
  CPLUS_INCLUDE_PATH=own expect_refusal "my own header" icpx -qmkl -fsyntax-only includes.cpp

  # The variable is needed only while the project is configured.
  cmake -S "$here/mkl" -B build -DCMAKE_CXX_COMPILER=icpx
  ONEMATH_ROOT=$work cmake --build build
  expect_output "sum 6, offset 0, 4-byte integers" build/linked
  expect_output "sum 6, offset 0, 4-byte integers" build/by_properties
}

case_no_onemath() {
  eval "$("$moved/bin/falx" env)"
  export ONEMATH_ROOT=$work
  printf '#if !__has_include(<oneapi/mkl.hpp>)\n#include <oneapi/mkl/blas.hpp>\n#endif\n' >includes.cpp
  local action
  for action in -c -E -M; do expect_refusal "note: this header needs oneMath" icpx $action includes.cpp; done
  expect_refusal "-qmkl needs oneMath" icpx -qmkl includes.cpp
  expect_refusal "MKL means oneMath" cmake -S "$here/mkl" -B build -DCMAKE_CXX_COMPILER=icpx "-DFALX_ONEMATH_ROOT=$work" \
    -DFALX_INTEL_MKL_CONFIG=
}

case_onedpl() {
  mkdir -p upstream/oneapi/dpl
  local name
  for name in algorithm async execution functional iterator numeric; do
    echo "int upstream_$name;" >upstream/oneapi/dpl/$name
    printf '#include <oneapi/dpl/%s>\nint* uses_%s = &upstream_%s;\n' $name $name $name
  done >uses.cpp
  "$moved/bin/falx++" -Werror -Wpedantic -fsyntax-only -isystem upstream uses.cpp
  CPLUS_INCLUDE_PATH=upstream "$moved/bin/falx++" -fsyntax-only uses.cpp
  expect_refusal "only part of oneDPL" "$moved/bin/falx++" -fsyntax-only -x c++ - <<<'#include <oneapi/dpl/random>'
}

case_deb() {
  command -v dpkg-deb >/dev/null || skip "dpkg-deb is not installed"
  make_package DEB
  [[ $(dpkg-deb --field falx_*.deb Depends) == *falx-runtime*clang-* ]] || fail "the compiler lacks a dependency"
  [[ ! $(dpkg-deb --field falx-runtime_*.deb Depends) =~ clang|llvm ]] || fail "the runtime depends on LLVM"
  dpkg-deb --extract falx-runtime_*.deb root
  [[ -f root/usr/lib/libfalx.so.1 && ! -e root/usr/bin/falx++ ]] || fail "the runtime has the wrong files"
  root/usr/bin/falx ls
  dpkg-deb --extract falx_*.deb root
  expect_no_maths_library root
  build_project project -G Ninja "-DCMAKE_PREFIX_PATH=$work/root/usr"
  expect_right build/app root/usr
}

# It follows case_deb, and installs its packages where only this process sees them.
case_deb_installed() {
  ((EUID == 0)) || skip "installing a .deb needs root"
  unshare --mount "$here/deb.sh" "$all_work/deb"
}

case_glibc() {
  local objects
  mapfile -t objects < <(find "$build_folder/src" "$build_folder/tests/device" -name '*.o')
  "$here/glibc.sh" names "${objects[@]}"

  printf '#include <unistd.h>\nint main() { return gettid(); }\n' >late.cpp
  g++ -c late.cpp 2>/dev/null || skip "this glibc is too old to give a file that must fail"
  g++ late.o -o late
  expect_refusal "late.o calls gettid" "$here/glibc.sh" names late.o
  expect_refusal "late needs GLIBC_2.30" "$here/glibc.sh" versions late
}

case_subproject() {
  cmake -S "$here/project" -B build -G Ninja -DCMAKE_CXX_COMPILER=g++ "-DFALX_CHECKOUT=$source_folder"
  ninja -C build -t commands app >steps
  grep -qE 'falx\+\+"? --falx-launcher .*squares\.cpp$' steps || fail "falx++ would not compile the kernels"
  grep -qF -- '-DFALX_BUILD_TESTS=OFF' steps || fail "Falx would not be built first"
  grep -qE -- 'cmake"? --build .*/falx/build' steps || fail "Falx would be built by another generator's tool"
}

case_git_clone() {
  [[ ${FALX_LONG_TESTS:-} ]] || skip "it builds Falx again; set FALX_LONG_TESTS=1"
  build_project project -G Ninja -DCMAKE_CXX_COMPILER=g++ "-DFALX_GIT_URL=file://$source_folder" \
    "-DFALX_GIT_TAG=$(git -C "$source_folder" rev-parse HEAD)"
  expect_right build/app build/_deps/falx-build/build
  use_compiler build/_deps/falx-build/build
}

"case_$1"
