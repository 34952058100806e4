#!/usr/bin/env bash
# The main job: spray a crate and the wall, carry the crate off, see the three modes, export, and hear the can.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=$work/mix.raw start_game --recording "$recording" --out "$work/export"
xdotool key F2

xdotool click 1
await "the first click left a mark" holds 'all_of("spray") | map(.amount) | add > 0.0001'

mix_bytes() {
    echo $(($(stat -c %s "$work/mix.raw") / 4 * 4))
}
mix_reaches() {
    (($(mix_bytes) >= $1))
}
# Prints the level above 3 kHz of the next half second.
listen() {
    local start length=88200
    start=$(mix_bytes)
    await "the mix went on" mix_reaches $((start + length))
    sox -t raw -r 44100 -e signed -b 16 -c 2 "$work/mix.raw" -n trim $((start / 4))s $((length / 4))s highpass 3000 stat 2>&1 |
        awk '/RMS +amplitude/ { print $3 }'
}

look_at -2 0.9 2.7
catch_up
quiet=$(listen)
spray_more 10
loud=$(listen)
check "the mix is louder while spraying ($loud against $quiet)" is_true "$loud > 3 * $quiet and $quiet > 0"

look_at -1.5 0.5 2.95
spray_more 20
look_at -1.35 0.3 3
spray_more 40
xdotool mouseup 1
catch_up
painted=$(red_share "$picture" -gravity center -crop 40x40+0+0)
check "the crate shows red paint" is_true "$painted > 0.02"

xdotool key e
look_at 0.6 0.9 2
await "the crate was carried off" holds 'last_pose("prop_crate_2")[0] > -0.2'
xdotool key f
look_at -1.35 0.3 3
catch_up
left=$(red_share "$picture" -gravity center -crop 40x40+0+0)
check "its paint went with it ($left of $painted)" is_true "$left < $painted / 4"

look_at -2 0.9 2.7
catch_up
pictures=("$picture")
for mode in live split; do
    xdotool key Tab
    catch_up
    check "$mode mode shows the wall's paint" is_true "$(red_share "$picture") > 0.0005"
    check "$mode mode differs from the last" is_true "$(compare -metric AE "${pictures[-1]}" "$picture" null: 2>&1) > 50"
    pictures+=("$picture")
done

xdotool key Tab ctrl+e
await "the export was done" said "Exported to $work/export"
for name in prop_crate_2 warehouse_wall_2; do
    file=$(jq -r ".objects[] | select(.name == \"$name\") | .paint" "$work/export/manifest.json")
    check "$name was exported with red paint" is_true "$(convert "$work/export/$file" -channel A -threshold 40% +channel -trim "$work/mark.png" && red_share "$work/mark.png") > 0.001"
done
check "an untouched crate has no paint" \
    jq -e '.objects[] | select(.name == "prop_crate_3") | .paint == null' "$work/export/manifest.json"
quit_game
