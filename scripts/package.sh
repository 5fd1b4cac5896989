#!/usr/bin/env bash
# package.sh BUILD KIND...: makes those kinds of package in BUILD/packages, and tests each outside the checkout. Run it
# through `./dev package`, which sets up the tools and BUILD.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

build=$PWD/$1
packages=$build/packages
# This folder is kept, so that the next run compiles only what has changed.
export FALX_TEST_FOLDER=${XDG_CACHE_HOME:-$HOME/.cache}/falx-package
mkdir -p "$packages" "$FALX_TEST_FOLDER"

# A test that is skipped has said why.
run_test() { "$@" || (($? == 77)); }

check() { run_test tests/installing/check.sh "$1" "$PWD" "$build"; }

package_conda() {
  local tools=$deps/packaging output=$FALX_TEST_FOLDER/rattler-build
  install_from_conda "$tools" rattler-build=0.63 patchelf bubblewrap jq bash cmake ninja || {
    say "rattler-build could not be installed (that needs micromamba, mamba or conda)"
    exit 1
  }
  # rattler-build would reuse an earlier build even if the source has changed. A copy of the recipe would name this
  # machine's folders.
  rm -rf "$output" "$packages/conda"
  CCACHE_DIR=$FALX_TEST_FOLDER/ccache PATH=$tools/bin:$PATH rattler-build build --recipe conda/recipe.yaml \
    --variant "llvm=$llvm" --channel conda-forge --output-dir "$output" --no-build-id --no-include-recipe --log-style simple
  mkdir "$packages/conda"
  cp -r "$output"/{noarch,linux-*} "$packages/conda"
  chmod -R a+rX "$packages/conda" # rattler-build lets only their owner read the packages.
  run_test tests/installing/conda.sh "$(conda_client)" "$packages/conda" "$tools" "$FALX_TEST_FOLDER/conda"
}

package_deb() {
  command -v dpkg-deb >/dev/null || { say "No .deb is made, because that needs Debian's tools" && return; }
  check deb
  check deb_installed
  cp "$FALX_TEST_FOLDER"/deb/*.deb "$packages"
}

package_tarball() {
  check tarball
  check tarball_example
  cp "$FALX_TEST_FOLDER"/tarball/*.tar.gz "$packages"
}

package_git() { FALX_LONG_TESTS=1 check git_clone; }

for kind in "${@:2}"; do
  say "Packaging: $kind"
  "package_$kind"
done
say "No test failed. The packages are in $packages."
