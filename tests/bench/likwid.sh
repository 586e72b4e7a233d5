#!/bin/sh
# Usage: likwid.sh TILEPROF [ROUNDS]
# Sets the DRAM and arithmetic roofs beside likwid-bench's, the best of some interleaved rounds each.
set -eu

program=$1
rounds=${2:-3}
XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME
trap 'rm -rf "$XDG_CACHE_HOME"' EXIT
isa=avx
! grep -q avx512f /proc/cpuinfo || isa=avx512

ours() {
    "$program" machine --refresh --threads "$1" 2>/dev/null | tr -d , | awk -v n="$1" '
        $1 == "DRAM" && $2 != "streaming" { print n, "read", $2; print n, "copy", $4; print n, "write", $5 }
        $1 == "DRAM" && $2 == "streaming" { print n, "copy_streaming", $4; print n, "write_streaming", $5 }
        $1 == "G" { print n, "float32", $4; print n, "float64", $6 }' | sed 's/^/tileprof /'
}

theirs() {
    likwid-bench -t "$3" -w "N:$4:$1" -i "$5" 2>/dev/null |
        awk -v row="likwid $1 $2" -v key="$6" '$1 == key { print row, $2 / 1000 }'
}

for _ in $(seq "$rounds"); do
    for n in 1 2; do
        for pair in read:load write:store write_streaming:store_mem copy:copy copy_streaming:copy_mem; do
            theirs "$n" "${pair%:*}" "${pair#*:}_$isa" 512MB 8 MByte/s:
        done
        ours "$n"
        theirs "$n" float32 "peakflops_sp_${isa}_fma" 24kB 100000 MFlops/s:
        theirs "$n" float64 "peakflops_${isa}_fma" 24kB 100000 MFlops/s:
    done
done | awk '
    { row = $3 " | " $2; rows[row]; if ($4 + 0 > best[$1, row]) best[$1, row] = $4 + 0 }
    END {
        print "| Roof (GB/s, GFLOP/s) | Threads | tileprof | likwid-bench | Ratio |\n|---|---|---|---|---|"
        fflush()
        for (row in rows)
            printf "| %s | %.1f | %.1f | %.2f |\n", row, best["tileprof", row], best["likwid", row],
                best["tileprof", row] / best["likwid", row] | "sort"
    }'
