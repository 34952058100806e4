#!/usr/bin/env bash
# `render`: modes, times and time-lapses.
# shellcheck source=tests/cli/painting.sh
source tests/cli/painting.sh

render() {
    "$cli" render wall.obj --texture-size 64 --size 64x64 --eye 0,0,2 --target 0,0,0 --fov 53.13 "$@"
}

for mode in baked live split; do
    expect 0 render painting.jsonl --out "$mode.png" --mode "$mode" --unlit
    same "$stdout$stderr" ""
    same "$(hues "$mode.png")" "red blue"
done
expect 0 render painting.jsonl --out early.png --time 1.5 --unlit
same "$(hues early.png)" "red neither"
expect 0 render painting.jsonl --out lit.png --quality low --size 80x48
same "$(identify -format %wx%h lit.png) $(hue lit.png 28 24)" "80x48 red"

expect 0 "$cli" render wall.obj painting.jsonl --texture-size 64 --size 64x64 --eye 0,0,90 --target 0,0,0 --orthographic 2 \
    --unlit --out flat.png
same "$(hues flat.png)" "red blue"
expect 2 render painting.jsonl --out flat.png --orthographic 2
contains "$stderr" "--fov or --orthographic"

mkdir frames rate
expect 0 render painting.jsonl --out frames/f.png --frames 3 --unlit
same "$(echo frames/*)" "frames/f-0001.png frames/f-0002.png frames/f-0003.png"
same "$(hues frames/f-0001.png), $(hues frames/f-0002.png)" "neither neither, red neither"
cmp frames/f-0003.png baked.png
expect 0 render painting.jsonl --out rate/f.png --fps 4 --from 0.5 --until 1.5 --unlit
same "$(hues rate/f-0002.png), $(hues rate/f-0003.png)" "neither neither, red neither"
cmp rate/f-0005.png early.png
[[ ! -e rate/f-0006.png ]] || fail "a frame after --until"

echo '{"op": "clear", "t": 9, "object": "prop_gone"}' | cat painting.jsonl - >gone.jsonl
expect 1 render gone.jsonl --out refused.png --frames 3
contains "$stderr" "line 4"
[[ ! -e refused-0001.png ]] || fail "bad input gave a frame"
expect 1 render painting.jsonl --out absent/view.png --unlit
contains "$stderr" "absent/view.png: No such file"
