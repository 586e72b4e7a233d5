#!/bin/sh
# Usage: test-papi.sh BUILD
# Runs the counters' tests without PAPI, then with the system's. A PAPI older than the CPU counts
# nothing, not even software events, so then they also run with conda-forge's.
set -eu

build=$1

run_tests() {
    echo "  PAPI  $1"
    shift
    "$@" "${MAKE:-make}" -s BUILD="$build" test-counters
}

run_tests none env PAPI=no
run_tests "the system's" env
grep -q '^Skipped: .*PAPI' "$build/tests/counters/test_papi.log" || exit 0

papi=$(cd "$build" && pwd)/papi
if [ ! -e "$papi/lib/pkgconfig/papi.pc" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "  SKIPPED real counts: put a newer PAPI on PKG_CONFIG_PATH, or micromamba on PATH"
        exit 0
    fi
    echo "+ micromamba create -p $papi -c conda-forge 'papi>=7.2'"
    if ! micromamba create -q -y -p "$papi" --override-channels -c conda-forge 'papi>=7.2'; then
        echo "  SKIPPED real counts: conda-forge's PAPI could not be installed for $(uname -m)"
        exit 0
    fi
fi
run_tests "conda-forge's" env PKG_CONFIG_PATH="$papi/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
