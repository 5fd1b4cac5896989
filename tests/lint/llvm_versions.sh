#!/usr/bin/env bash
# llvm_versions.sh ROOT: checks that one file alone depends on the version of LLVM or Clang. Other files may name the
# version in a message, as llvm_versions::major, but may not compare it.
set -euo pipefail
cd "$1"
allowed=src/support/llvm_versions.hpp

macros='(LLVM|CLANG)_VERSION_(MAJOR|MINOR|PATCH)|__clang_(major|minor|patchlevel)__'
headers='__has_include *\( *[<"](llvm|clang)/'
comparisons='llvm_versions::major *([<>]|[=!]=)|([<>]|[=!]=) *llvm_versions::major'
pattern="$macros|$headers|$comparisons"

# Finding the allowed file too shows that the search works.
found=$(grep -rlE --include='*.[ch]pp' --include='*.h' --include='*.inc' "$pattern" src include tests cmake)
[[ $found == "$allowed" ]] && exit
echo "Only $allowed may test the version of LLVM. Move these there:"
grep -vxF "$allowed" <<<"$found" | xargs --no-run-if-empty grep -HnE "$pattern"
exit 1
