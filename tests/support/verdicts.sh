# shellcheck shell=bash
# Test scripts source this file for the two ways to end a test early.

# fail MESSAGE...
fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# skip REASON...: the test's SKIP_RETURN_CODE in CMake must be 77.
skip() {
  echo "skipped: $*"
  exit 77
}
