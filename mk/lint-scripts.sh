#!/bin/sh
# Usage: lint-scripts.sh BUILD FILE...
# Checks the HTML report's scripts against their JSDoc types. tsc goes into the build folder.
set -eu

tools=$1/script-linters
shift
tsc=$tools/node_modules/.bin/tsc

if [ ! -x "$tsc" ] && ! command -v npm >/dev/null; then
    echo "  SKIPPED tsc: put npm on PATH to check the HTML report's scripts"
    exit 0
fi
if [ ! -x "$tsc" ]; then
    echo "+ npm install --prefix $tools typescript@5.9"
    mkdir -p "$tools"
    npm install --loglevel=error --no-audit --no-fund --ignore-scripts --prefix "$tools" typescript@5.9
fi

echo "  TSC"
"$tsc" --allowJs --checkJs --noEmit --strict --noUnusedLocals --noUnusedParameters \
    --target es2022 --lib es2022,dom,dom.iterable --typeRoots "$tools/none" "$@"
