#!/usr/bin/env bash
# Fails, and says why, if a file needs more than glibc 2.28 has. That is the version in RHEL 8.
#
#   glibc.sh versions FILE...   for programs and shared libraries, which must load there as they are
#   glibc.sh names FILE...      for objects that were built against a later glibc, whose source must build there too
set -euo pipefail
export LC_ALL=C
newest=28

# Tags with no number, such as GLIBC_ABI_DT_RELR, are all later.
late_versions() {
  local file
  for file in "$@"; do
    readelf --version-info --wide -- "$file" | file=$file awk -v newest=$newest '
      $2 == "Name:" && $3 ~ /^GLIBC_/ && (split($3, part, ".") < 2 || part[2] + 0 > newest) { print ENVIRON["file"] " needs " $3 }' ||
      return
  done
}

# glibc keeps each symbol's old versions, so this machine's libraries say which names are new.
new_names() {
  local folder
  folder=$(dirname "$(ldd /bin/sh | awk '$1 == "libc.so.6" { print $3 }')")
  nm --dynamic --defined-only --with-symbol-versions "$folder"/lib{c,m}.so.6 | awk -F '[ @]+' -v newest=$newest '
    split($4, part, ".") > 1 { if (part[2] + 0 > newest) late[$3]; else early[$3] }
    END { for (name in late) if (!(name in early)) print name }'
}

late_names() {
  # The headers of glibc and libstdc++ use these only where glibc has them.
  local by_headers='^(__isoc23_.*|__libc_single_threaded|[fl]?stat(at)?(64)?|pthread_(cond|mutex|rwlock)_clock.*)$'
  nm --undefined-only --print-file-name -- "$@" |
    awk -v by_headers="$by_headers" 'FILENAME != "-" { new[$1]; next }
      $NF in new && $NF !~ by_headers { sub(/: +[Uw] /, " calls "); print }' <(new_names) -
}

found=$("late_$1" "${@:2}")
[[ -z $found ]] || {
  printf 'These need a glibc after 2.%s:\n%s\n' $newest "$found" >&2
  exit 1
}
