#!/bin/sh
# Usage: packages.sh check|install GROUP...
# Finds what the groups (build, test, lint, counters) lack. `check` names it; `install` gets it from
# apt.
set -eu

action=$1
shift
: "${CC:=cc}" "${PKG_CONFIG:=pkg-config}"

need_command() {
    command -v "$1" >/dev/null || missing="$missing $2"
}

need_library() {
    $PKG_CONFIG --exists "$1" 2>/dev/null || missing="$missing $2"
}

need_header() {
    echo "#include <$1>" | $CC -E - >/dev/null 2>&1 || missing="$missing $2"
}

find_missing() {
    missing=
    for group; do
        case $group in
        build)
            # A compiler can be installed without the C library's headers.
            need_header stdio.h 'gcc libc6-dev'
            need_command make make
            need_command "$PKG_CONFIG" pkg-config
            need_library libcjson libcjson-dev
            need_library yaml-0.1 libyaml-dev
            need_header csv.h libcsv-dev
            need_library ncursesw libncurses-dev
            case $($CC -dumpmachine 2>/dev/null || uname -m) in
            x86_64*) need_library libcpuid libcpuid-dev ;;
            esac
            ;;
        counters)
            need_library papi libpapi-dev
            ;;
        test)
            need_library cmocka libcmocka-dev
            need_command tmux tmux
            need_command mpirun openmpi-bin
            ;;
        pages)
            need_command chromium chromium
            need_command cmark-gfm cmark-gfm
            ;;
        lint)
            need_command clang-format clang-format
            need_command clang-tidy clang-tidy
            need_command shellcheck shellcheck
            ;;
        esac
    done
}

as_root() {
    [ "$(id -u)" = 0 ] || set -- sudo "$@"
    echo "+ $*"
    "$@"
}

find_missing "$@"
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Missing packages, by their Debian names:$missing" >&2
    echo "Install this system's equivalents, then run make again." >&2
    exit 1
fi
if [ "$action" = check ]; then
    echo "Missing packages. Install them with: sudo apt-get install$missing" >&2
    exit 1
fi
if [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; then
    echo "Missing packages, and there is no sudo. As root, run: apt-get install$missing" >&2
    exit 1
fi

# One stale third-party source fails the update, though the lists that matter have arrived.
as_root apt-get update -qq || true
# shellcheck disable=SC2086 # One argument for each package.
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing

find_missing "$@"
if [ -n "$missing" ]; then
    echo "Still not found after installing:$missing" >&2
    echo "Check CC ($CC), PKG_CONFIG ($PKG_CONFIG) and PKG_CONFIG_LIBDIR." >&2
    exit 1
fi
