#!/bin/sh
# A CMS checker that gives an equal share for each right line. Empty lines do not count.
# An output with more lines than the answer earns nothing.
filled() { tr '\r' '\n' <"$1" | sed -e '/^$/d' -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//'; }
export LC_ALL=C
filled "$2" >expected
filled "$3" | awk '
    { if ((getline wanted <"expected") <= 0) { is_long = 1; exit } lines++; right += ($0 "" == wanted "") }
    END {
        while ((getline wanted <"expected") > 0) lines++
        printf "%.17g\n", is_long ? 0 : lines ? right / lines : 1
        print (is_long ? "there are too many lines" : right + 0 " of " lines + 0 " lines are right") | "cat >&2"
    }'
