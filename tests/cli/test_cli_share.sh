#!/usr/bin/env bash
# `photo` frames one piece across two objects, from between two walls, and `time-lapse` shows it being made.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
cd "$scratch"

# Two panels that meet at x = 0, and a wall 1.5 m in front of them.
printf '%s\n' 'o left' 'v -5 0 0' 'v 0 0 0' 'v 0 3 0' 'v -5 3 0' 'f 1 2 3 4' \
    'o right' 'v 0 0 0' 'v 5 0 0' 'v 5 3 0' 'v 0 3 0' 'f 5 6 7 8' \
    'o opposite' 'v -5 0 1.5' 'v 5 0 1.5' 'v 5 3 1.5' 'v -5 3 1.5' 'f 9 10 11 12' >lane.obj
# A stray green dot, then a row of dots 3 m long: red on the left panel and blue on the right.
jq -nc '{spraybake: 1}, ([4.5, "#00ff00"], (range(-7; 8) | [. / 5, if . < 0 then "#ff0000" else "#0000ff" end]) |
    {op: "spray", t: (if .[0] > 4 then 0 else .[0] + 2 end), from: [.[0], 1.5, 0.5], dir: [0, 0, -1], color: .[1],
     angle: 14, amount: 1})' >row.jsonl
run() {
    expect "$1" "$build/spraybake-cli" "$2" lane.obj row.jsonl --density 64 --quality low "${@:3}"
}
alpha() {
    convert "$1" -crop "1x1+$2+$3" -format '%[fx:round(255 * a)]' info:
}

run 0 photo --out photo.png --longest 200 --eye 1,1.5,1 --target -1,1.5,0 --progress
contains "$stderr" "Drawing: 100%"
same "$(identify -format '%wx%h' photo.png)" 200x50
same "$(hue photo.png 16 25) $(hue photo.png 184 25) $(hue photo.png 3 25) $(hue photo.png 100 3)" "red blue neither neither"

run 0 photo --out paint.png --longest 200 --paint-only
same "$(alpha paint.png 16 25) $(alpha paint.png 184 25) $(alpha paint.png 100 3)" "255 255 0"
same "$(convert paint.png -crop 1x1+16+25 -format '%[hex:p]' info:)" FF0000FF

# The wall opposite is cut away, and the ground must not go with it: the lowest row of a tall picture is still red.
printf '%s\n' 'o ground' 'v -9 1.2 30' 'v 9 1.2 30' 'v 9 1.2 0' 'v -9 1.2 0' 'f 13 14 15 16' | cat lane.obj - >ground.obj
echo '{"op": "fill", "object": "ground", "color": "#ff0000"}' | sed 1d row.jsonl - | sed '1i {"spraybake": 2}' >ground.jsonl
expect 0 "$build/spraybake-cli" photo ground.obj ground.jsonl --density 16 --quality low --out ground.png --size 100x100
same "$(hue ground.png 50 98)" red

run 1 photo --out none.png --eye -4,1.5,1 --target -4,1.5,0
contains "$stderr" "no paint in sight"
run 2 photo --out none.png --eye 0,0,0
run 2 photo --out none.mp4
run 2 time-lapse --out none.webp --fov 30

# A last stroke that is undone, and a last ray that misses, leave the row as the piece that was painted last.
jq -nc '{op: "stroke"}, (range(600) | {op: "spray", from: [-4.5, 2.5, 0.5], dir: [0, 0, -1], color: "#00ff00", angle: 5, amount: 1}),
    {op: "undo"}, {op: "spray", from: [0, 1, 0.5], dir: [0, 1, 0], color: "#00ff00", angle: 5, amount: 1}' |
    cat row.jsonl - >undone.jsonl
expect 0 "$build/spraybake-cli" photo lane.obj undone.jsonl --density 64 --quality low --out undone.png --longest 200
same "$(hue undone.png 16 25) $(hue undone.png 184 25)" "red blue"

printf '%s\n' '{"spraybake": 2}' '{"op": "ball", "from": [1, 1.5, 0], "radius": 0.3, "color": "#0000ff"}' >ball.jsonl
expect 1 "$build/spraybake-cli" photo lane.obj ball.jsonl --density 64 --out ball.png
contains "$stderr" "choose a piece with --eye"
expect 0 "$build/spraybake-cli" photo lane.obj ball.jsonl --density 64 --quality low --out ball.png --size 64x64 --eye 1,1.5,1 \
    --target 1,1.5,0
same "$(hue ball.png 32 32)" blue

run 0 time-lapse --out row.webp --size 200x50 --seconds 0.2
/usr/bin/python3 -c '
from PIL import Image, ImageSequence
for number, frame in enumerate(ImageSequence.Iterator(Image.open("row.webp"))):
    frame.convert("RGB").save(f"frame-{number}.png")'
same "$(for i in 0 2 4; do hue "frame-$i.png" 16 25 && hue "frame-$i.png" 184 25; done | xargs)" \
    "neither neither red neither red blue"

# Paint that builds up by a level or two a frame must show, half way and at the end, as it does in a render.
jq -nc '{spraybake: 1}, (range(200) | {op: "spray", t: ., from: [1, 1.5, 1], dir: [0, 0, -1], color: "#2040c0", angle: 25,
    amount: 0.002})' >row.jsonl
view=(--size 128x96 --eye "1,1.5,1.2" --target "1,1.5,0")
run 0 time-lapse --out fade.webp --seconds 5 "${view[@]}"
run 0 render --out fade-50.png --time 100 "${view[@]}"
run 0 render --out fade-100.png "${view[@]}"
/usr/bin/python3 -c '
from PIL import Image, ImageChops
film = Image.open("fade.webp")
for number in 50, 100:
    film.seek(number)
    apart = ImageChops.difference(film.convert("RGB"), Image.open(f"fade-{number}.png").convert("RGB"))
    assert max(high for low, high in apart.getextrema()) <= 16, (number, apart.getextrema())'
