#!/usr/bin/env bash
# A writer's evening: project a sketch, paint it with a saved can, restart, take a photo and a time-lapse, and find the
# painting in the gallery.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

export HOME=$work/home PATH=$work/bin:$PATH
mkdir -p "$HOME" "$work/bin" "$XDG_CONFIG_HOME/spraybake"
echo '{"photo_size": 200}' >"$XDG_CONFIG_HOME/spraybake/settings.json"
convert -size 64x32 xc:red "$HOME/sketch.jpg"
printf '%s\n' 'o floor' 'v -4 0 4' 'v 4 0 4' 'v 4 0 -4' 'v -4 0 -4' 'f 1 2 3 4' \
    'o wall' 'v -3 0 -2' 'v 3 0 -2' 'v 3 3 -2' 'v -3 3 -2' 'f 5 6 7 8' >"$work/wall.obj"
# Stands in for the desktop's file manager.
printf '#!/bin/sh\necho "$*" >"%s"\n' "$work/opened" >"$work/bin/xdg-open"
chmod +x "$work/bin/xdg-open"

# Prints the share of a picture's pixels that are the sketch's red. ImageMagick 7's -fx may print a line of its own.
red_share() {
    convert "$1" -fx 'r > 1.5 * g && r > 0.4' -format '%[fx:mean]' info: | tail -n 1
}

# rule X Y TO_X TO_Y: a straight line, in the window's pixels.
rule() {
    local before
    before=$(grep -c '"stroke"' "$recording" || true)
    xdotool mousemove --window "$window" "$1" "$2" keydown r mousedown 1 mousemove --window "$window" "$3" "$4" mouseup 1 keyup r
    await "a line was sprayed" holds "all_of(\"stroke\") | length > $before"
}

start_game "$work/wall.obj" --density 128
recording=$(realpath "$XDG_DATA_HOME"/spraybake/paintings/wall-*/current)
extras=${recording%.jsonl}-extras
xdotool key F2 j Right Right Right Return Down Return click 1 key q
catch_up
xdotool type 20e0d8
catch_up
xdotool key Escape F9 ctrl+1 F7 3
# L opens the panel, whose first button adds a layer.
xdotool key f 1
catch_up
rule 120 90 200 90
xdotool key l Down Return l 9
rule 120 70 200 70
quit_game

start_game "$work/wall.obj"
xdotool key F2
catch_up
check "the sketch is back" is_true "$(red_share "$picture") > 0.05"
check "the colours are on two layers" holds 'all_of("spray") | map([.color, .layer // 0]) | unique == [["#20e0d8", 0], ["#f6f4ee", 1]]'
check "the saved can was used" holds 'all_of("spray") | first | .color == "#20e0d8" and .angle > 30'
xdotool key F3 F3
await "the photo was saved" said 'The photo is saved'
# The arrows shorten the time-lapse to 3 s, and make it a WebP.
xdotool key F4 Down Down Down Down Down Down Down Down Left Left Left Down Left F4 Escape
await "the time-lapse was saved" said 'The video is saved'
photo=$(compgen -G "$extras/photos/*-photo.png")
check "the photo is filled by the piece" is_true "$(paint_share "$photo") > 0.08"
check "the photo has no sketch" is_true "$(red_share "$photo") == 0"
check "the time-lapse has many frames" test "$(grep -ao ANMF "$extras"/photos/*-time-lapse.webp | wc -l)" -gt 5
xdotool key m
await "the folder was opened" grep -qs "file://$extras/photos" "$work/opened"

# The first card's thumbnail is near the top left, and its second button renames it.
xdotool key ctrl+o
catch_up
check "the gallery shows the piece" is_true "$(paint_share "$picture" -crop 70x40+80+22) > 0.04"
xdotool key Down Right Return
catch_up
xdotool type First
xdotool key Return
await "it was renamed" grep -qs '"First"' "$extras/name.json"
quit_game
