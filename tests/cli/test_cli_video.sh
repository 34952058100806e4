#!/usr/bin/env bash
# MP4s from `time-lapse` and `render`: their format, what they show, smooth movement, and what a failure leaves.
# shellcheck source=tests/cli/painting.sh
source tests/cli/painting.sh

view=(--texture-size 64 --size 64x64 --eye "0,0,2" --target "0,0,0" --fov 53.13 --quality low)
probe() {
    ffprobe -v error -select_streams v -show_entries "stream=$2" -of csv=p=0 "file:$1"
}
frames() {
    rm -f frame-*.png
    ffmpeg -v error -i "file:$1" -start_number 0 frame-%d.png
}
leftovers() {
    find . -name '*.new' -o -name '*.part'
}

# Neither a shell nor FFmpeg may read anything into the name.
# shellcheck disable=SC2016
name='-a: "b" $(touch c) %d.MP4'
expect 0 "$cli" time-lapse wall.obj painting.jsonl --out "$name" --seconds 1 "${view[@]}"
same "$stderr" ""
same "$(probe "$name" codec_name,profile,width,height,pix_fmt,color_space,r_frame_rate,duration)" \
    h264,High,64,64,yuv420p,bt709,30/1,3.500000
same "$(grep -aoE 'moov|mdat' -- "$name" | head -n 1)" moov
frames "$name"
same "$(hues frame-0.png), $(hues frame-10.png), $(hues frame-104.png)" "neither neither, red neither, red blue"
expect 0 "$cli" render wall.obj painting.jsonl --out still.png "${view[@]}"
for x in 16 32 48; do
    apart=$(convert still.png frame-104.png -compose difference -composite -crop "1x1+$x+32" -format '%[fx:round(255 * max(r, max(g, b)))]' info:)
    ((apart <= 6)) || fail "the video's colour is $apart from the picture's"
done

expect 0 "$cli" render wall.obj painting.jsonl --out stretch.mp4 --from 0.5 --until 2.5 --fps 10 --poster cover.png "${view[@]}"
same "$(hues cover.png)" "red neither"
same "$(probe stretch.mp4 duration,nb_frames)" 2.000000,20
frames stretch.mp4
same "$(hues frame-4.png), $(hues frame-6.png), $(hues frame-16.png)" "neither neither, red neither, red blue"
expect 0 "$cli" render wall.obj painting.jsonl --out stretch.webp --from 0.5 --until 2.5 --fps 10 "${view[@]}"
same "$(grep -ao ANMF stretch.webp | wc -l)" 20

# The wall has poses only at 1 s and 1.5 s. Half way, its red dot is in the middle, and a ray meets the earlier pose.
jq -nc 'def move($t; $x): {op: "move", t: $t, object: "wall", position: [$x, 0, 0], rotation: [0, 0, 0, 1]};
    def dot($t; $y; $color): {op: "spray", t: $t, from: [-0.5, $y, 1], dir: [0, 0, -1], color: $color, angle: 10, amount: 1};
    {spraybake: 1}, dot(0; 0; "#ff0000"), move(1; 0), dot(1.3; 0.5; "#0000ff"), move(1.5; 1)' >moving.jsonl
expect 0 "$cli" render wall.obj moving.jsonl --out moving.mp4 --from 1 --until 1.75 --fps 4 "${view[@]}"
frames moving.mp4
same "$(hue frame-0.png 16 32) $(hue frame-1.png 32 32) $(hue frame-2.png 48 32) $(hue frame-2.png 48 16)" "red red red blue"

# Rays that land out of view take none of a time-lapse's time.
jq -nc '{spraybake: 1}, (range(100) | {op: "spray", t: ., from: [(if . < 2 then . / 5 - 0.6 else 0.8 end), 0, 1], dir: [0, 0, -1],
    color: (if . == 1 then "#0000ff" else "#ff0000" end), angle: 5, amount: 1})' >aside.jsonl
expect 0 "$cli" time-lapse wall.obj aside.jsonl --out aside.mp4 --seconds 1 --size 64x64 --eye -0.5,0,0.4 --target -0.5,0,0 \
    --fov 53.13 --quality low
frames aside.mp4
same "$(hues frame-10.png), $(hues frame-20.png)" "red neither, red blue"

# Fills and logos are paint too.
convert -size 8x8 xc:blue PNG32:logo.png
jq -nc --arg png "$(base64 -w0 logo.png)" '{spraybake: 3}, {op: "fill", t: 1, object: "wall", color: "#ff0000"},
    {op: "image", image: 1, png: $png}, {op: "decal", t: 2, image: 1, from: [0.5, 0, 1], dir: [0, 0, -1], angle: 20}' >studio.jsonl
expect 0 "$cli" time-lapse wall.obj studio.jsonl --out studio.mp4 --seconds 1 "${view[@]}"
frames studio.mp4
same "$(hues frame-0.png), $(hues frame-10.png), $(hues frame-20.png)" "neither neither, red red, red blue"

cp stretch.mp4 before.mp4
expect 1 "$cli" render wall.obj painting.jsonl --out stretch.mp4 "${view[@]}" --size 63x64
contains "$stderr" "must be even"
expect 1 env PATH="$scratch" "$cli" render wall.obj painting.jsonl --out stretch.mp4 "${view[@]}"
contains "$stderr" "needs FFmpeg"
expect 1 "$cli" render wall.obj painting.jsonl --out absent/a.mp4 "${view[@]}"
contains "$stderr" "absent/a.mp4: No such file"
expect 1 "$cli" time-lapse wall.obj painting.jsonl --out a.avi "${view[@]}"
contains "$stderr" ".mp4 or .webp"
expect 1 "$cli" render wall.obj painting.jsonl --out a.mp4 --poster painting.jsonl "${view[@]}"
contains "$stderr" painting.jsonl
expect 2 "$cli" render wall.obj painting.jsonl --out a.mp4 --frames 3
# A limit on the size of files stands in for a full disk.
expect 1 env MESA_SHADER_CACHE_DISABLE=true prlimit --fsize=1500 "$cli" render wall.obj painting.jsonl --out stretch.mp4 "${view[@]}"
contains "$stderr" "stretch.mp4: FFmpeg failed"

"$cli" render wall.obj painting.jsonl --out stretch.mp4 --until 30000 --progress "${view[@]}" 2>progress &
until grep -q Drawing progress; do
    kill -0 $! || fail "it ended early: $(<progress)"
    sleep 0.05
done
kill $!
expect 1 wait $!
contains "$(tail -n 1 progress)" interrupted
cmp before.mp4 stretch.mp4
same "$(leftovers)" ""
