#!/usr/bin/env bash
# Cross-builds the core, installs it, builds tests/core on what was installed, and runs that under Wine.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."
folder=$PWD/build-windows

cmake --preset windows --log-level=WARNING >/dev/null
cmake --build "$folder"
cmake --install "$folder" --prefix "$folder/installed" >/dev/null
cmake -G Ninja -S tests/core -B "$folder/host" --toolchain "$PWD/tools/cmake/mingw.cmake" \
    -DCMAKE_PREFIX_PATH="$folder/installed" --log-level=WARNING >/dev/null
cmake --build "$folder/host"

cd "$folder/host"
cp ../installed/bin/*.dll .
if x86_64-w64-mingw32-objdump -p ./*.dll | grep 'DLL Name' | grep -viE 'kernel32|msvcrt'; then
    echo "The core's DLL needs more than Windows has." >&2
    exit 1
fi

# The overrides keep Wine from offering to download its .NET and its web browser.
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
trap 'wineserver --kill || true' EXIT
rm -f ./*.save
xvfb-run -a sh -ec 'wine core_host_shared.exe; wine core_host_static.exe'
[[ -s café-壁.save ]]
