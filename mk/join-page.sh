#!/bin/sh
# Usage: join-page.sh PAGE STYLE SCRIPT...
# Prints PAGE with the style and the scripts in it. Its Content-Security-Policy gets the scripts'
# hash, so that no other script can run, whatever a profile's names hold.
set -eu

page=$1 style=$2
shift 2

# The element's text starts with the newline after its tag.
digest=$({ echo && cat "$@"; } | sha256sum | sed 's/ .*//; s/../\\x&/g')
hash=$(env printf "$digest" | base64)

while IFS= read -r line; do
    case $line in
    @STYLE@) cat "$style" ;;
    @SCRIPT@) cat "$@" ;;
    *@HASH@*) printf '%s\n' "${line%%@HASH@*}$hash${line#*@HASH@}" ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$page"
