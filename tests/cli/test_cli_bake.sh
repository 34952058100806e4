#!/usr/bin/env bash
# `bake`: its result, its warnings, and what bad input, a failed write and an interrupt leave behind.
# shellcheck source=tests/cli/painting.sh
source tests/cli/painting.sh

bake() {
    "$cli" bake wall.obj --texture-size 64 "$@"
}

expect 0 bake painting.jsonl --out "new/my export"
same "$stdout$stderr" ""
mv "new/my export" out
holds '.objects[0] | .name == "wall" and .width == 64 and .uv == "kept"' out/manifest.json
paint=$(jq -r '.objects[0].paint' out/manifest.json)
same "$(hues "out/$paint")" "red blue"

expect 0 script --quiet --return --command "'$cli' bake wall.obj painting.jsonl --out shown --density 9" /dev/null
contains "$stdout" "Exporting: "

expect 0 bake painting.jsonl --out packed --glb Model --preset urp --max-size 16
contains "$stderr" "64 x 64 is reduced to 16 x 16"
holds '.files | index("model.glb") and (index("scene.glb") | not) and index("wall_packed.png")' packed/manifest.json
expect 0 bake painting.jsonl --out packed --atlas 96 --preset urp
holds '.shared_maps[0] | .width == 96 and .objects == ["wall"] and .packed == "atlas_packed.png"' packed/manifest.json
same "$(hues packed/atlas_paint.png)" "red blue"
expect 0 bake painting.jsonl --out packed
[[ ! -e packed/atlas_paint.png ]] || fail "the earlier export's atlas was left"
head -1 painting.jsonl >empty.jsonl
expect 1 bake empty.jsonl --out packed
contains "$stderr" "no paint to export"

head -c -20 painting.jsonl >torn.jsonl
expect 0 bake torn.jsonl --out torn
contains "$stderr" "warning: torn.jsonl: line 3 was cut short"
same "$(hue "torn/$paint" 16 32)" red

with_header() {
    echo "$1" | cat - <(tail -n +2 painting.jsonl) >header.jsonl
}
with_header '{"spraybake": 1, "scene": "alley-1"}'
expect 0 bake header.jsonl --out other
contains "$stderr" "was painted on alley-1, not on wall.obj"
with_header '{"spraybake": 1, "scene": "/elsewhere/wall.obj", "fingerprint": "123"}'
expect 0 bake header.jsonl --out other
contains "$stderr" "wall.obj has changed"
with_header "$("$cli" inspect wall.obj --json | jq -c '{spraybake: 1, scene: "renamed.obj", fingerprint}')"
expect 0 bake header.jsonl --out other
same "$stderr" ""

# The game of release 1.0 gave a small scene four million texels, and wrote a fingerprint but no settings.
expect 0 "$cli" bake wall.obj header.jsonl --out first --max-size 64
holds '.objects[0] | .width * .height > 3e6' first/manifest.json

echo '{"op": "clear", "object": "prop_gone"}' | cat painting.jsonl - >gone.jsonl
expect 1 bake gone.jsonl --out refused
same "$stderr" 'spraybake-cli: gone.jsonl: line 4: object: the scene has none named "prop_gone"'
expect 1 bake absent.jsonl --out refused
same "$stderr" "spraybake-cli: absent.jsonl: No such file or directory"
[[ ! -e refused ]] || fail "bad input made a folder"
expect 0 bake gone.jsonl --out other --skip-missing
contains "$stderr" "were skipped: 1"
cmp "other/$paint" "out/$paint"

expect 1 bake painting.jsonl --out wall.obj/out
contains "$stderr" "wall.obj/out"

cp -r out before
expect 1 prlimit --fsize=2000 env MESA_SHADER_CACHE_DISABLE=true "$cli" bake wall.obj torn.jsonl --out out
contains "$stderr" "File too large"
diff -r before out

# The signal goes when the export has begun, which is when its folder appears.
for signal in INT TERM; do
    "$cli" bake wall.obj painting.jsonl --texture-size 3072 --out "$signal" 2>message &
    while [[ ! -d $signal ]] && kill -0 $!; do sleep 0.002; done
    kill -"$signal" $!
    expect 1 wait $!
    contains "$(<message)" "interrupted"
    same "$(ls -A "$signal" 2>/dev/null)" ""
done

# With rests, an edited model is no other scene, unless it has none of the parts.
with_rest() {
    printf '%s\n' '{"spraybake": 3, "scene": "first_draft.obj", "fingerprint": "123"}' \
        "{\"op\": \"rest\", \"object\": \"$1\", \"position\": [0, 1, 0], \"rotation\": [0, 0, 0, 1]}" >rests.jsonl
    expect 0 bake rests.jsonl --out "rests-$1"
}
with_rest wall
same "$stderr" "$(grep 'each part keeps its paint. Moved: wall$' <<<"$stderr")"
contains "$stderr" "Moved: wall"
with_rest door
contains "$stderr" "has none of the objects"
