#!/bin/sh
# Runs Falx's device suite on every device of this machine, which needs only their drivers.
#
#   ./run [WRAPPER...]      as in: ./run compute-sanitizer --error-exitcode 1
#
# GTEST_FILTER picks tests. For example, GTEST_FILTER='*/cuda_0' runs those of one device.

here=$(cd "$(dirname "$0")" && pwd)
export LD_LIBRARY_PATH="$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export GTEST_BRIEF="${GTEST_BRIEF:-1}"

"$here/bin/falx" ls
failed=
for program in "$here"/tests/*; do
  echo "== ${program##*/}"
  timeout 300 "$@" "$program" || failed="$failed ${program##*/}"
done
if [ -n "$failed" ]; then
  echo "FAILED:$failed"
  exit 1
fi
echo "All passed."
