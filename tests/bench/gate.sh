#!/bin/sh
# How often `compare --fail-on-regression 5` fails an unchanged build, and how often it catches one
# that is 15% slower. The slower build is the same program given 15% more rows, whose profile is
# then relabelled with the others' shape: its times and its noise are real.
# Usage: sh tests/bench/gate.sh PROGRAM [TRIALS [ROUNDS]]   A trial takes about 20 s.
set -eu

program=$(realpath "${1:?give the path of tileprof}")
trials=${2:-60}
rounds=${3:-15}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

profile() { # FOLDER ROWS
    "$program" profile "$op" --shape "$2x1024" --output "$1" >log 2>&1 || { cat log >&2; exit 2; }
}

# Prints the gate's exit status, and leaves its report in SIDE.txt.
gate() { # SIDE
    status=0
    "$program" compare base "$1" --fail-on-regression 5 >"$1.txt" 2>log || status=$?
    [ "$status" -le 1 ] || { cat log >&2; exit 2; }
    echo "$status"
}

figures() { # SIDE
    grep -o '[0-9.]*x  *[0-9.]* to [0-9.]*' "$1.txt" | tr -s ' '
}

alarms=0
caught=0
for trial in $(seq "$trials"); do
    case $((trial % 3)) in
    1) op=Sigmoid rows=200 ;;
    2) op=Softmax rows=1000 ;;
    *) op=Add rows=8000 ;;
    esac
    more_rows=$((rows * 115 / 100))
    rm -rf base same slow
    for _ in $(seq "$rounds"); do
        profile same "$rows"
        profile base "$rows"
        profile slow "$more_rows"
    done
    # In place, since a new file would change the time of its folder.
    for file in slow/*/profile.json; do
        sed "s/\[$more_rows, 1024]/[$rows, 1024]/" "$file" >relabelled
        cat relabelled >"$file"
    done
    same=$(gate same)
    slow=$(gate slow)
    alarms=$((alarms + same))
    caught=$((caught + slow))
    printf '%-8s unchanged: %s, exit %s   slower: %s, exit %s\n' \
        "$op" "$(figures same)" "$same" "$(figures slow)" "$slow"
done
echo "In $trials trials of $rounds rounds, the unchanged build failed $alarms and the slower $caught."
