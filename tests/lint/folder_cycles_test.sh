#!/usr/bin/env bash
# Shows that folder_cycles.sh passes a tree whose includes go one way, and that it fails on a cycle and names it.
set -euo pipefail
check=$(dirname "$(realpath "$0")")/folder_cycles.sh
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"

mkdir -p top middle/inner bottom
echo '#include "middle/inner/b.hpp"' >top/a.hpp
printf '#include <bottom/c.hpp>\n#include <vector>\n' >middle/inner/b.hpp
touch bottom/c.hpp
"$check" .

for include in '#include "top/a.hpp"' '  #  include "../top/a.hpp" // a relative path'; do
  echo "$include" >bottom/c.cpp
  if report=$("$check" . 2>&1); then
    echo "the cycle was not found with: $include"
    exit 1
  fi
  for words in 'top/a.hpp includes middle/inner/b.hpp' 'b.hpp includes bottom/c.hpp' 'bottom/c.cpp includes'; do
    [[ $report == *"$words"* ]] || { echo "\"$words\" is not in: $report" && exit 1; }
  done
done
