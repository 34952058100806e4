#!/usr/bin/env bash
# Cross-builds everything for Windows, makes the zip and the installer, and tests them under Wine. It needs the Linux
# programs in build/, to pass a painting to and fro.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."
folder=$PWD/build-windows

tools/windows_libraries.sh
cmake --preset windows --log-level=WARNING >/dev/null
cmake --build "$folder"
rm -f "$folder"/spraybake-*-windows-*
(cd "$folder" && cpack)
tests/windows/play.sh build "$folder"/spraybake-*-windows-*.{exe,zip}

# A host of the core, built on what is installed.
cmake --install "$folder" --prefix "$folder/installed" >/dev/null
cmake -G Ninja -S tests/core -B "$folder/host" --toolchain "$PWD/tools/cmake/mingw.cmake" \
    -DCMAKE_PREFIX_PATH="$folder/installed" --log-level=WARNING >/dev/null
cmake --build "$folder/host"

cd "$folder/host"
cp ../installed/bin/libspraybake-core.dll .
if x86_64-w64-mingw32-objdump -p libspraybake-core.dll | grep 'DLL Name' | grep -viE 'kernel32|msvcrt|user32|gdi32|opengl32'; then
    echo "The core's DLL needs more than Windows has." >&2
    exit 1
fi

# The overrides keep Wine from offering to download its .NET and its web browser.
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
trap 'wineserver --kill || true' EXIT
rm -f ./*.save
xvfb-run -a sh -ec 'wine core_host_shared.exe; wine core_host_static.exe'
[[ -s café-壁.save ]]
