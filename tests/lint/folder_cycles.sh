#!/usr/bin/env bash
# Usage: folder_cycles.sh ROOT
# Fails if folders under ROOT include one another, directly or through others, and names the folders of each cycle with
# the includes between them. Every directory counts as a folder of its own, so a parent and its child can form a cycle.
set -euo pipefail
cd "$1"

# Prints "FOLDER INCLUDED_FOLDER FILE HEADER" for each include that crosses from one folder to another.
crossings() {
  local file header folder target
  while read -r file header; do
    folder=${file%/*}
    # Like a compiler, this looks beside the file first. A header that is not under ROOT cannot be part of a cycle.
    if [[ -f $folder/$header ]]; then
      target=./$(realpath --relative-to=. "$folder/$header")
    elif [[ -f $header ]]; then
      target=./$header
    else
      continue
    fi
    [[ ${target%/*} == "$folder" ]] || echo "$folder ${target%/*} $file $header"
  done < <(grep -rIE '^\s*#\s*include\s*["<]' . | sed -E 's/:[^"<]*["<]([^">]*).*/ \1/')
}

includes=$(crossings | LC_ALL=C sort)
if [[ -z $includes ]]; then
  echo "no file under $1 includes one of another folder, so this is not the source tree" >&2
  exit 2
fi

# For each cycle, tsort prints a heading and then the folders, one on each line.
cycles=$(cut -d' ' -f1,2 <<<"$includes" | uniq | LC_ALL=C tsort 2>&1 >/dev/null) && exit 0
awk '
  function report(  i, j) {
    if (count == 0) return
    printf "These folders include one another:"
    for (i = 0; i < count; ++i) printf " %s", cycle[i]
    print ""
    for (i = 0; i < count; ++i)
      for (j = 0; j < count; ++j)
        if ((cycle[i], cycle[j]) in example) print "  " example[cycle[i], cycle[j]]
    count = 0
  }
  NR == FNR { example[$1, $2] = $3 " includes " $4; next }
  /input contains a loop/ { report(); next }
  { cycle[count++] = $2 }
  END { report() }
' <(echo "$includes") <(echo "$cycles") >&2
exit 1
