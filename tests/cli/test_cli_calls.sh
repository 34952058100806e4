#!/usr/bin/env bash
# Help, wrong calls, and `inspect`.
# shellcheck source=tests/cli/painting.sh
source tests/cli/painting.sh

expect 0 "$cli" --version
[[ $stdout =~ ^spraybake-cli\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "$stdout"
expect 0 "$cli" --help
contains "$stdout" "inspect SCENE"

expect 0 "$cli" bake --help
contains "$stdout" "Usage: spraybake-cli bake"

expect 2 "$cli"
while IFS='|' read -r words call; do
    read -ra arguments <<<"$call"
    expect 2 "$cli" "${arguments[@]}"
    contains "$stderr" "$words"
    same "$stdout" ""
done <<'END'
'paint' is not a command|paint
needs a RECORDING|bake wall.obj --out out
needs --out|bake wall.obj painting.jsonl
--out needs a value|bake wall.obj painting.jsonl --out
unexpected argument 'more'|inspect wall.obj more
takes no option --unlit|bake wall.obj painting.jsonl --out out --unlit
not both|bake wall.obj painting.jsonl --out out --density 9 --texture-size 9
--atlas: '0'|bake wall.obj painting.jsonl --out out --atlas 0
--atlas needs model.glb|bake wall.obj painting.jsonl --out out --atlas 64 --glb scene
--density: 'nan'|inspect wall.obj --density nan
from 1 to 65536|inspect wall.obj --texture-size 65537
whole number|inspect wall.obj --texture-size 1.5
--uv: 'mine'|inspect wall.obj --uv mine
--mode: 'dead'|render wall.obj painting.jsonl --out out --mode dead
--size: '0x9'|render wall.obj painting.jsonl --out out --size 0x9
--eye: '1,2'|render wall.obj painting.jsonl --out out --eye 1,2
same point|render wall.obj painting.jsonl --out out --eye 1,2,3 --target 1,2,3
only one of|render wall.obj painting.jsonl --out out --time 1 --fps 2
need --frames|render wall.obj painting.jsonl --out out --until 1
END
[[ ! -e out ]] || fail "a wrong call wrote something"

# With no driver to be had, only `inspect` works.
export __EGL_VENDOR_LIBRARY_FILENAMES=$scratch/none.json
expect 1 "$cli" bake wall.obj painting.jsonl --out out
contains "$stderr" "OpenGL 4.5"
expect 0 "$cli" inspect wall.obj --texture-size 64
[[ $stdout =~ wall\ +2\ +4\ +64x64\ +100%.*kept ]] || fail "$stdout"
"$cli" inspect wall.obj --json --density 100 >report.json
holds '.objects == [.objects[0]] and (.objects[0] | .name == "wall" and .triangles == 2 and .area == 4 and
    .uv == "kept" and .width >= 200 and .width <= 256 and .bytes >= 8 * .width * .height)' report.json
sed 's/^vt 1 1/vt 3 3/; s/^o wall/o "mur"\\é/' wall.obj >tiled.obj
"$cli" inspect tiled.obj --json >report.json
holds '.objects[0] | .name == "\"mur\"\\é" and .uv == "generated" and .uv_note != ""' report.json
expect 1 "$cli" inspect absent.glb
same "$stderr" "spraybake-cli: absent.glb: No such file or directory"
expect 1 bash -c '"$@" >/dev/full' - "$cli" inspect wall.obj
contains "$stderr" "No space left"
