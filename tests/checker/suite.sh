#!/usr/bin/env bash
# Runs the device suite under -fsanitize=sycl, where it must pass with no report.
# Usage: suite.sh BUILD_FOLDER [NAME...], after the target falx_test_support has been built.
set -euo pipefail
tests=$(cd "$(dirname "$0")/.." && pwd)
build=$(realpath "$1")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

names=("$@")
# These two use drivers' own APIs, and the checker hides every driver.
(($# > 0)) || mapfile -t names < <(basename --suffix=.cpp "$tests"/device/*.cpp | grep -vx -e drivers -e interop)
left_out=$(sed -n 's|^\([^#][^\t]*\)\t.*|\1/*|p' "$tests/checker/left_out.tsv" | paste -sd:)

status=0
for name in "${names[@]}"; do
  "$build/bin/falx++" -std=c++20 -w -O1 -fsanitize=sycl -ffalx-verify -I"$tests" "$tests/device/$name.cpp" \
    "$build/tests/support/libfalx_test_support.a" -lgmock -lgtest -o "$scratch/program"
  if "$scratch/program" --gtest_filter="*/host_0-$left_out" >"$scratch/log" 2>&1; then
    echo "$name: $(grep -c '^\[       OK' "$scratch/log") tests passed, with no report"
  else
    cat "$scratch/log"
    echo "$name: FAILED"
    status=1
  fi
done
exit "$status"
