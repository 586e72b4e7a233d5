#!/bin/sh
# Usage: run-tests.sh BUILD/tests/DIR/PROGRAM...
# Runs cmocka programs, each against the tileprof of its own BUILD, and adds up their results.
set -u

unset TILEPROF_STORE TILEPROF_ISA TILEPROF_LOG CMOCKA_MESSAGE_OUTPUT
# A sanitizer's default status, 1, would pass for tileprof's "a check failed".
export ASAN_OPTIONS="exitcode=99:allocator_may_return_null=1:${ASAN_OPTIONS-}"
export UBSAN_OPTIONS="exitcode=99:print_stacktrace=1:${UBSAN_OPTIONS-}"
suppressions=$(cd "$(dirname "$0")" && pwd)/leaks.supp
export LSAN_OPTIONS="suppressions='$suppressions':print_suppressions=0:${LSAN_OPTIONS-}"

passed=0 failed=0 skipped=0
for program; do
    build=$(cd "${program%/tests/*}" && pwd)
    # The program caches its roofs. A test build's must reach neither the user's cache nor another's.
    export TILEPROF_PROGRAM="$build/tileprof" XDG_CACHE_HOME="$build/cache"
    log=$program.log
    timeout --foreground 900 "$program" >"$log" 2>&1 </dev/null
    status=$?
    started=$(grep -ac '\[ RUN      \]' "$log")
    ok=$(grep -ac '\[       OK \]' "$log")
    # cmocka names a skipped test twice: in its place, and in the summary.
    left_out=$(grep -a '^\[  SKIPPED \] [^0-9]' "$log" | sort -u | wc -l)
    bad=$((started - ok - left_out))
    # A leak at exit, or a program that runs nothing, fails without any one test failing.
    if [ "$bad" -le 0 ] && { [ "$status" -ne 0 ] || [ "$started" -eq 0 ]; }; then
        bad=1
    fi
    if [ "$bad" -gt 0 ]; then
        sed '/\[ RUN      \]/{N;/\[       OK \]/d;}' "$log"
        echo "  FAIL  $program ($bad failed, exit status $status)"
    else
        echo "  OK    $program ($ok)"
        sed -n 's/^Skipped: /  SKIP  /p' "$log" | sort -u
    fi
    passed=$((passed + ok)) failed=$((failed + bad)) skipped=$((skipped + left_out))
done

[ "$skipped" -eq 0 ] || echo "$skipped skipped; the .log beside each program names them"
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
