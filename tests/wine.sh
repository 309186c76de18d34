#!/bin/sh
# usage: wine.sh FLAG...            runs the isco.exe that ISCO_EXE names, as the tests would run isco
#        wine.sh --with COMMAND...  runs a command with a fresh Wine prefix, on the current display
set -eu

if [ "${1-}" != --with ]; then
	DISPLAY=${DISPLAY:-$WINE_DISPLAY} exec wine "$ISCO_EXE" "$@"
fi
shift
ISCO_EXE=$(realpath "$ISCO_EXE")
WINEPREFIX=$(mktemp -d)
export ISCO_EXE WINEPREFIX WINE_DISPLAY="$DISPLAY" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
trap 'wineserver -k; wineserver -w; rm -rf "$WINEPREFIX"' EXIT
trap 'exit 1' HUP INT TERM
wineserver -p
wine wineboot --init >/dev/null 2>&1
"$@"
