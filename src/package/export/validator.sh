#!/bin/sh
# Runs a problem's checker and interactor as one Kattis output validator:
#   run INPUT ANSWER FEEDBACK/ [WORTH SHARE] [ARGUMENTS]
# In a scored problem, WORTH is the test's points, and SHARE is `whole` if less counts as nothing.
# shellcheck disable=SC2034,SC2317 # The steps that export puts at the end use all of this.
here=$(dirname "$0")
input=$1 answer=$2 output=$3/output message=$3/judgemessage.txt feedback=$3 printed=$3/printed
worth=0 share=part score='' full='' has_partial_scores=false
shift 3

compute() {
    awk -v given="$2" -v worth="$worth" -v full="$full" -v score="${score:-$worth}" \
        "BEGIN { OFMT = \"%.17g\"; print ($1) }"
}

holds() {
    [ "$(compute "($1) ? 1 : 0" "$2")" = 1 ]
}

# No program can raise the score past the test's worth, or past that of the program before it.
award() {
    score=$(compute 'given + 0 < 0 ? 0 : given + 0 < score + 0 ? given : score' "$1")
}

award_fraction() {
    award "$(compute 'given * worth' "$1")"
}

award_points() {
    if [ -n "$full" ]; then award_fraction "$(compute 'given / full' "$1")"; else award "$1"; fi
}

# Each of these exits unless the program, which ended with the code $1, accepts.
conclude_testlib() {
    said=$(cat "$printed" "$message" 2>/dev/null)
    percent=$(printf '%s\n' "$said" | grep -E '^ok |^points |partially correct \(' | tail -n 1 |
        sed -n 's/.*partially correct (\([0-9.]*\)).*/\1/p')
    # The text may quote the output, so it counts only where it agrees with the exit code.
    if [ -n "$percent" ] && {
        [ "$1" = 0 ] || {
            $has_partial_scores && holds "given == $1 || given + 50 == $1" "$percent" &&
                ! printf '%s\n' "$said" | grep -qE '^(wrong |unexpected eof |FAIL )'
        }
    }; then
        holds 'given > 0' "$percent" || exit 43
        award_fraction "$(compute 'given / 100' "$percent")"
        return
    fi
    case $1 in
    0) ;;
    1 | 2 | 4 | 8) exit 43 ;;
    7)
        points=$(printf '%s\n' "$said" |
            sed -n 's/^points \(points_info=\)*\([-0-9.eE+]*\).*/\2/p' | tail -n 1)
        [ -n "$points" ] || exit 1
        holds 'given > 0' "$points" || exit 43
        award_points "$points"
        ;;
    *) exit 1 ;;
    esac
}

conclude_cms() {
    [ "$1" = 0 ] || exit 1
    fraction=$(awk -v full="${full:-1}" 'BEGIN { OFMT = "%.17g" }
        NF { if ($1 == $1 + 0 && $1 >= 0 && $1 <= full + 0) print $1 / full; exit }' "$printed")
    [ -n "$fraction" ] || exit 1
    holds 'given > 0' "$fraction" || exit 43
    award_fraction "$fraction"
}

conclude_kattis() {
    points=$(cat "$feedback/score.txt" 2>/dev/null)
    fraction=$(cat "$feedback/score_multiplier.txt" 2>/dev/null)
    rm -f "$feedback/score.txt" "$feedback/score_multiplier.txt"
    [ "$1" = 42 ] || exit "$1"
    [ ! -f "$feedback/nextpass.in" ] || exit 42
    [ -z "$points" ] || award_points "$points"
    [ -z "$fraction" ] || award_fraction "$fraction"
}

# STEPS
# Without a score.txt, a test earns its `accept_score`.
if holds 'score + 0 < worth + 0' 0; then
    [ "$share" = part ] || score=0
    echo "$score" >"$feedback/score.txt"
fi
exit 42
