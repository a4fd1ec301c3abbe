#!/bin/sh
# Prints the named columns of the CSV on standard input, as in `columns.sh primitive,type,sm`. No cell may have a line end.
exec awk -v wanted="$1" '
{
    count = 0
    for (rest = $0 ","; match(rest, /^(("[^"]*")+|[^,"]*),/); rest = substr(rest, RLENGTH + 1)) {
        cells[++count] = substr(rest, 1, RLENGTH - 1)
        if (NR == 1) places[cells[count]] = count
    }
    count = split(wanted, names, ",")
    for (i = 1; i <= count; ++i) {
        if (!(names[i] in places)) { print "there is no column " names[i] > "/dev/stderr"; exit 1 }
        printf "%s%s", cells[places[names[i]]], (i < count ? "," : "\n")
    }
}'
