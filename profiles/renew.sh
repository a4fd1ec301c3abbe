#!/usr/bin/env bash
# Makes the shipped rules anew on the GPU that is present, and puts them in measured.csv.
#   profiles/renew.sh "" [FLAGS]    those of this model
#   profiles/renew.sh 86 [FLAGS]    the derived ones of that SM: 75, 80, 86 or 120
# The flags go to `scanscope tune`, as in --primitive rle --budget 5. After an interrupt, the same command goes on.
# With --profile measured, the search starts from the built-in rules, and keeps those that it cannot beat.
set -euo pipefail
[[ $# -gt 0 && $1 =~ ^(|75|80|86|120)$ && $* != *--help* ]] || { sed -n '2,6s/^# //p' "$0" >&2 && exit 2; }
sm=$1
shift
tuned=${TMPDIR:-/tmp}/scanscope-renewed-$(echo "$sm $*" | cksum | cut -d' ' -f1).csv
"${SCANSCOPE:-scanscope}" tune ${sm:+--sm "$sm"} --output "$tuned" "$@" --profile generic
"$(dirname "$0")/merge.py" "$tuned"
rm "$tuned"
