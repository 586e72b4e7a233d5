#!/bin/sh
# Usage: lint-python.sh BUILD FILE...
# Debian 12 has no ruff, so the linters come from PATH or else from conda-forge.
set -eu

build=$1
shift
[ $# -gt 0 ] || exit 0

have_linters() {
    command -v ruff >/dev/null && command -v mypy >/dev/null
}

mkdir -p "$build"
linters=$(cd "$build" && pwd)/python-linters
PATH=$PATH:$linters/bin
if ! have_linters && command -v micromamba >/dev/null; then
    echo "+ micromamba create -p $linters -c conda-forge ruff mypy"
    micromamba create -q -y -p "$linters" --override-channels -c conda-forge ruff mypy
fi
if ! have_linters; then
    echo "  SKIPPED ruff and mypy: put both, or micromamba, on PATH to check the Python files"
    exit 0
fi

echo "  RUFF"
ruff check --quiet --no-cache "$@"
ruff format --quiet --no-cache --diff "$@"
echo "  MYPY"
# Without site packages, the verdict does not depend on which libraries happen to be installed.
mypy --no-error-summary --cache-dir "$build/mypy-cache" --check-untyped-defs --no-site-packages \
    --ignore-missing-imports "$@"
