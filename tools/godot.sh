#!/usr/bin/env bash
# Builds the Godot add-on for Linux and Windows, and makes build-godot/spraybake-godot.zip and the demo's project,
# build-godot/demo. It takes Godot from $GODOT or the PATH.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."
folder=$PWD/build-godot
godot=${GODOT:-godot}

if ! version=$("$godot" --headless --version 2>/dev/null); then
    echo "Godot 4.6 or later is needed, and '$godot' does not run. Put it on the PATH as godot, or name it in \$GODOT." >&2
    exit 1
fi
if [[ ! $version =~ ^4\.([0-9]+) ]] || ((BASH_REMATCH[1] < 6)); then
    echo "Godot 4.6 or a later Godot 4 is needed, and '$godot' is $version." >&2
    exit 1
fi

mkdir -p "$folder/dumped"
(cd "$folder/dumped" && "$godot" --headless --dump-gdextension-interface >/dev/null)
cmake -E copy_if_different "$folder/dumped/gdextension_interface.h" "$folder"

# build SYSTEM [OPTION...]
build() {
    cmake -G Ninja -S . -B "$folder/$1" --log-level=WARNING -DSPRAYBAKE_CORE_ONLY=ON -DSPRAYBAKE_WERROR=ON \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DSPRAYBAKE_GODOT_HEADER="$folder/gdextension_interface.h" "${@:2}" >/dev/null
    cmake --build "$folder/$1" --target spraybake_godot
    cp -r "$folder/$1/addons" "$folder/package"
}

rm -rf "$folder/package" "$folder/spraybake-godot.zip"
mkdir -p "$folder/package" "$folder/demo"
build linux -DDEFLATE_LIBRARY="$(gcc -print-file-name=libdeflate.a)"
build windows --toolchain "$PWD/tools/cmake/mingw.cmake"
addon=$folder/package/addons/spraybake
strip "$addon"/bin/*.so
x86_64-w64-mingw32-strip "$addon"/bin/*.dll

# The notices of what is linked into the two libraries.
mkdir "$addon/licenses"
for package in libcglm-dev libdeflate-dev libstb-dev libz-mingw-w64-dev mingw-w64-common python3-glad; do
    cp "/usr/share/doc/$package/copyright" "$addon/licenses/$package.txt"
done

(cd "$folder/package" && cmake -E tar cf ../spraybake-godot.zip --format=zip addons)
cp -r engine/godot/demo/. "$folder/package/addons" "$folder/demo"
echo "Made $folder/spraybake-godot.zip. To play the demo, open $folder/demo in Godot."
