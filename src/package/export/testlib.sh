#!/bin/sh
# Gives testlib and CMS programs the Kattis protocol: run INPUT ANSWER FEEDBACK/ [ARGUMENTS].
# shellcheck disable=SC2034,SC2317 # The steps that export puts at the end use all of this.
here=$(dirname "$0")
input=$1 answer=$2 output=$3/output message=$3/judgemessage.txt feedback=$3
printed=$3/printed is_scored=true
shift 3

# Each of these exits unless the program, which ended with the code $1, accepts.
conclude_testlib() {
    verdict=$(cat "$printed" "$message" 2>/dev/null |
        grep -E '^(ok |points |partially correct \(|wrong |unexpected eof |FAIL )' | tail -n 1)
    percent=$(echo "$verdict" | sed -n 's/^partially correct (\([0-9.]*\)).*/\1/p')
    # The text may quote the output, so it never outranks an exit code that rejects.
    case $1 in
    1 | 2 | 4 | 8) exit 43 ;;
    0 | "$percent" | "$(awk "BEGIN { print $percent + 50 }")")
        if [ -n "$percent" ]; then
            award score_multiplier.txt "$(awk "BEGIN { print ($percent > 100 ? 1 : $percent / 100) }")"
        elif [ "$1" != 0 ]; then
            exit 1
        fi
        ;;
    7) award score.txt "$(echo "$verdict" | sed -n 's/^points \(points_info=\)*\([0-9.]*\).*/\2/p')" ;;
    *) exit 1 ;;
    esac
}

conclude_cms() {
    [ "$1" = 0 ] || exit 1
    score=$(awk 'NF { if ($1 == $1 + 0 && $1 >= 0 && $1 <= 1) print $1 + 0; exit }' "$printed")
    [ -n "$score" ] || exit 1
    [ "$score" = 1 ] || award score_multiplier.txt "$score"
}

# No program can raise the score of the one before it.
award() {
    awk "BEGIN { exit !($2 + 0 > 0) }" || exit 43
    if $is_scored; then
        echo "$2" >>"$feedback/$1"
        least=$(sort -g "$feedback/$1" | head -n 1)
        echo "$least" >"$feedback/$1"
    fi
}

# STEPS
exit 42
