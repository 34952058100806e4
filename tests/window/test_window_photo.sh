#!/usr/bin/env bash
# The photo mode: the file is what the viewfinder showed, after it has been moved, cropped, exposed and focused. Then a
# video of the replay, and quitting while a video is being made.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

mkdir -p "$XDG_CONFIG_HOME/spraybake"
echo '{"photo_size": 400, "quality": "low"}' >"$XDG_CONFIG_HOME/spraybake/settings.json"
printf '%s\n' 'o floor' 'v -4 0 4' 'v 4 0 4' 'v 4 0 -4' 'v -4 0 -4' 'f 1 2 3 4' \
    'o wall' 'v -3 0 -2' 'v 3 0 -2' 'v 3 3 -2' 'v -3 3 -2' 'f 5 6 7 8' >"$work/wall.obj"
jq -nc '{spraybake: 1}, (range(9) | {op: "spray", t: (. / 2), from: [. / 8 - 0.5, 1.3 + . % 3 / 6, -1.5], dir: [0, 0, -1],
    color: "#20e0d8", angle: 16, amount: 1})' >"$recording"
photos=${recording%.jsonl}-extras/photos

# Takes a photo, and leaves its name in $photo.
shoot() {
    local taken
    taken=$(grep -c 'The photo is saved' "$log" || true)
    xdotool key "$1"
    await "the photo was saved" said 'The photo is saved' $((taken + 1))
    photo=$(find "$photos" -name '*.png' -printf '%T@ %p\n' | sort -n | tail -n 1 | cut -d ' ' -f 2-)
}

# The root mean square of the difference, from 0 to 1, between the middle 180 x 180 of the window and a square picture.
difference() {
    convert \( "$1" -gravity center -crop 180x180+0+0 +repage -resize 45x45! \) \( "$2" -resize 45x45! \) \
        -alpha off -metric RMSE -compare -format '%[distortion]' info:
}

start_game "$work/wall.obj" --recording "$recording" --density 128
xdotool key F3
shoot F3
check "the photo starts on the piece" is_true "$(paint_share "$photo") > 0.15"
check "with room round it" is_true "$(paint_share "$photo" -gravity west -crop 3x100%+0+0) == 0"

# The arrows choose 1:1, a stop less, and some blur. Then the camera goes round, aims aside and zooms.
xdotool key Down Down Right Right Right Right F2
shoot F3
first=$photo
xdotool key F2 Down Down Down Down Left Left Left Left Down Right Right Right Right Right Right F2
xdotool mousemove --window "$window" 160 90 mousedown 3 mousemove_relative 120 20 mouseup 3
xdotool mousemove --window "$window" 160 90 mousedown 1 mousemove_relative 15 10 mousemove_relative 15 10 mouseup 1 click 4 click 4
catch_up
shoot F3
check "the photo is square" test "$(identify -format %wx%h "$photo")" = 400x400
check "the photo is what was shown" is_true "$(difference "$picture" "$photo") < 0.015"
check "and that had changed" is_true "$(difference "$picture" "$first") > 0.08"
check "nothing was painted meanwhile" holds 'all_of("spray") + all_of("splat") | length == 9'

xdotool key shift+F3
shoot shift+F3
check "the paint alone is on transparency" test "$(convert "$photo" -format '%[fx:minima.a] %[fx:maxima.a]' info:)" = "0 1"

# In a replay, F4 offers a stretch of it. The arrows make that square, and 3 s long.
xdotool key Escape p F4 Down Down Right Right Right Down Down Down Down Down Down Left Left Left F4
await "the video was saved" said 'The video is saved'
video=$(compgen -G "$photos/*-replay.mp4")
check "the video is H.264, and as long as was asked" test \
    "$(ffprobe -v error -show_entries stream=codec_name,width,height,duration -of csv=p=0 "$video")" = h264,720,720,3.000000
ffmpeg -v error -i "$video" -vf 'select=not(mod(n\,89))' -fps_mode passthrough "$work/frame-%d.png"
check "paint is added in it" is_true "$(paint_share "$work/frame-2.png") > 1.5 * $(paint_share "$work/frame-1.png")"
check "the gallery has a poster for it" test -s "${photos%/*}/posters/${video##*/}.png"

# Quitting twice abandons a video.
xdotool key Escape p F4 F4
await "a second video was begun" compgen -G "$photos/*-time-lapse.mp4.*" >/dev/null
xdotool key ctrl+q ctrl+q
wait "$game" && fail "an abandoned video gave the exit status 0"
check "it said so" said 'The video was interrupted'
check "no part of the video is left" test -z "$(find "${photos%/*}" -name '*time-lapse*')"
