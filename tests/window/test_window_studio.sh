#!/usr/bin/env bash
# An artist's job, with the mouse: dirt kept off the glass, a colour logo on both sides, then a raised body and an added
# toolbox, exported as one set of maps.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

# box NAME Y HALF_WIDTH HALF_HEIGHT HALF_LENGTH: its front is glass.
box() {
    echo "o $1"
    jq -rn "(-$5, $5) as \$z | (-$4, $4) as \$y | (-$3, $3) as \$x | \"v \(\$x) \(\$y + $2) \(\$z)\""
    printf '%s\n' 'usemtl steel' 'f -8 -6 -5 -7' 'f -8 -4 -2 -6' 'f -7 -5 -1 -3' 'f -8 -7 -3 -4' 'f -6 -2 -1 -5' \
        'usemtl glass' 'f -4 -3 -1 -2'
}

# write_van BODY_HEIGHT
write_van() {
    echo 'mtllib van.mtl'
    box body "$1" 0.5 0.5 1
    box axle -0.6 0.6 0.1 0.2
}

# The interface is 800 by 450 units, and the window 320 by 180 pixels.
click() {
    xdotool mousemove --window "$window" $(($1 * 2 / 5)) $(($2 * 2 / 5)) click 1
    catch_up
}

# choose ROW, of the bar at the right
choose() {
    click 740 $((141 + 22 * $1))
}
spray=0 parts=1 logo=2 symmetry=3 front=5 side=6 export_dialog=10

# seen_from X,Y,Z TARGET: draws the exported model, and prints the colours left and right of the middle as letters.
seen_from() {
    "$build/spraybake-cli" render "$work/out/model.glb" "$work/empty.jsonl" --out "$work/seen.png" --mode baked --unlit \
        --size 64x64 --eye "$1" --target "$2" --orthographic 1 2>>"$log"
    convert "$work/seen.png" -crop 17x1+24+32 +repage -sample '3x1!' -depth 8 rgb:- | od -An -v -tu1 -w3 |
        awk 'NR != 2 { printf ($1 > $3 + 100 ? "R" : $3 > $1 + 100 && $2 < 60 ? "B" : $2 > $1 + 40 ? "T" : "-") }'
}

printf '%s\n' 'newmtl steel' 'Kd 0.6 0.6 0.6' 'newmtl glass' 'Kd 0.2 0.2 0.2' >"$work/van.mtl"
write_van 0 >"$work/van.obj"
convert -size 32x32 xc:red xc:blue +append "PNG32:$work/logo.png"
echo '{"spraybake": 3}' >"$work/empty.jsonl"
start_game "$work/van.obj" --recording "$recording" --out "$work/out" --density 128
xdotool key F2

choose $front
choose $parts
click 400 215
await "the glass was locked on both parts" holds 'all_of("set") | map(.material) == ["glass", "glass"]'
choose $spray
xdotool key F9 mousemove --window "$window" 160 86
spray_more 20
xdotool mouseup 1
choose $side
xdotool mousemove --window "$window" 160 124
spray_more 20
xdotool mouseup 1

choose $symmetry
choose $logo
# The browser shows the recording's folder, whose last entry is the picture.
entries=$(find "$work" -mindepth 1 -maxdepth 1 -type d -not -name '.*' | wc -l)
click 400 $((96 + 26 * (entries + 1)))
click 400 215
xdotool key Return
await "the logo was stamped" holds 'all_of("decal") | length >= 1'

{
    write_van 0.4
    box toolbox -0.3 0.55 0.1 0.3
} >"$work/van.obj"
await "the model was reloaded" said 'Moved: body. New: toolbox'

choose $export_dialog
xdotool key Down Right Right Right Down Down Down Down Return
await "the export ended" said 'Exported to'
quit_game

check "the logo has risen with the body" test "$(seen_from 3,0.4,0 0,0.4,0)" = RB
check "it reads the same way on the other side" test "$(seen_from -3,0.4,0 0,0.4,0)" = RB
check "the glass is clean" test "$(seen_from 0,0.4,3 0,0.4,0)" = --
check "the axle has its paint" test "$(seen_from 3,-0.6,0 0,-0.6,0)" = TT
check "the toolbox is bare" test "$(seen_from 3,-0.3,0 0,-0.3,0)" = --
check "one 2048 set holds all the paint" /usr/bin/python3 - "$work/out/model.glb" <<'END'
import io, json, struct, sys
from PIL import Image
glb = open(sys.argv[1], "rb").read()
length = struct.unpack_from("<I", glb, 12)[0]
model = json.loads(glb[20:20 + length])
maps = [material.get("pbrMetallicRoughness", {}).get("baseColorTexture") for material in model["materials"]]
(image,) = {model["textures"][found["index"]]["source"] for found in maps if found}
start = 28 + length + model["bufferViews"][model["images"][image]["bufferView"]].get("byteOffset", 0)
assert Image.open(io.BytesIO(glb[start:])).size == (2048, 2048)
END
