#!/usr/bin/env bash
# Both packages, unpacked away from the checkout, paint the alley; and the examples build against what they hold.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
cd "$scratch"

expect 0 cpack --config "$build/CPackConfig.cmake" -B packages
for package in libassimp libsdl2-2.0-0 libsdl2-mixer libode libenet libsodium libegl1 libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core; do
    contains "$(dpkg-deb --field packages/*.deb Depends)" "$package"
done
dpkg-deb --extract packages/*.deb deb
tar -xf packages/*.tar.gz
tree=$scratch/moved
mv spraybake-*/ "$tree"
diff -r deb/usr "$tree"

for program in spraybake spraybake-cli; do
    contains "$(ldd "$tree/bin/$program")" "$tree/bin/../lib"
    contains "$("$tree/bin/$program" --version)" "$program "
    expect 0 groff -man -ww -z "$tree/share/man/man1/$program.1"
    same "$stderr" ""
done
contains "$(<"$tree/share/applications/spraybake.desktop")" "Icon=spraybake"
same "$(identify -format %wx%h "$tree/share/icons/hicolor/256x256/apps/spraybake.png")" 256x256

cat >painting.jsonl <<'END'
{"spraybake": 1, "scene": "alley-1"}
{"op": "spray", "from": [-1, 1.6, 0], "dir": [-1, 0, 0], "color": "#e02010", "angle": 20, "amount": 1}
END
ln -s "$tree/bin/spraybake-cli" linked-cli
expect 0 ./linked-cli bake alley painting.jsonl --out export --density 32
holds '[.objects[] | select(.paint) | .name] | index("warehouse_wall_2")' export/manifest.json
[[ -s export/scene.glb ]] || fail "no scene.glb"
expect 0 ./linked-cli inspect yard --json
contains "$stdout" tarpaulin
# The library finds its import program, or it would warn.
expect 0 ./linked-cli inspect "$root/tests/import/flag.dae"
same "$stderr" ""
for picture in alley yard; do
    [[ -s $tree/share/spraybake/places/$picture.jpg ]] || fail "no picture of the $picture"
done
rm "$tree/share/spraybake/alley-1.glb"
expect 1 ./linked-cli inspect alley
contains "$stderr" "$tree/"

expect 0 cmake -G Ninja -S "$tree/share/doc/spraybake/examples" -B examples -DCMAKE_PREFIX_PATH="$tree"
expect 0 cmake --build examples
contains "$(xvfb-run -a examples/smallest)" "#e02010"

# The core alone, each way that it can be linked.
mkdir core
cat >core/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(core_host C)
find_package(spraybake 1 REQUIRED)
find_package(SDL2 REQUIRED)
foreach(name core core_static)
  add_executable(\${name} $tree/share/doc/spraybake/examples/smallest.c)
  target_link_libraries(\${name} spraybake::\${name} SDL2::SDL2)
endforeach()
END
expect 0 cmake -G Ninja -S core -B core/built -DCMAKE_PREFIX_PATH="$tree"
expect 0 cmake --build core/built
contains "$(ldd core/built/core)" libspraybake-core.so
[[ $(ldd core/built/core_static) != *@(libspraybake|assimp)* ]] || fail "the static core needs another library"
contains "$(xvfb-run -a core/built/core_static)" "#e02010"

PKG_CONFIG_PATH=$(dirname "$(find "$tree" -name spraybake.pc)")
export PKG_CONFIG_PATH
contains "$(pkg-config --static --libs spraybake-core)" "-lspraybake-core -ldeflate"
read -ra flags < <(pkg-config --cflags --libs spraybake sdl2)
cc "$tree/share/doc/spraybake/examples/smallest.c" "${flags[@]}" -o smallest
contains "$(LD_LIBRARY_PATH=$(pkg-config --variable=libdir spraybake) xvfb-run -a ./smallest)" "#e02010"
