#!/usr/bin/env bash
# The project configures on a system laid out as Fedora is, and says what is wrong with glad 1.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
cd "$scratch"

cached() {
    sed -n "s/^$1:[A-Z]*=//p" "$2/CMakeCache.txt"
}

# Fedora has stb's headers but no library for them, and its own folder for the fonts.
mkdir -p fedora/pkgconfig fedora/share/fonts/dejavu-sans-fonts
cp "$(cached GAME_FONTS "$build")"/DejaVuSans{,-Bold}.ttf fedora/share/fonts/dejavu-sans-fonts
printf 'Name: stb\nDescription: headers\nVersion: 0\nRequires: no-compiled-stb\n' >fedora/pkgconfig/stb.pc
PKG_CONFIG_PATH=$scratch/fedora/pkgconfig expect 0 cmake -G Ninja -S "$root" -B built -DSPRAYBAKE_TESTS=OFF \
    -DCMAKE_PREFIX_PATH="$scratch/fedora"
same "$(cached GAME_FONTS built)" "$scratch/fedora/share/fonts/dejavu-sans-fonts"
expect 1 grep -- -lstb built/build.ninja

printf '#!/bin/sh\necho "usage: glad [-h] [--profile {core,compatibility}] --out-path OUT [--generator {c,d}]"\n' >glad
chmod +x glad
expect 1 cmake -S "$root" -B built -DGLAD="$scratch/glad"
contains "$stderr" "glad 2 is needed"
