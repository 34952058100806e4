#!/usr/bin/env bash
# The main job: spray a crate and the wall, hear the can, stack that crate and throw another, see the three modes,
# and export.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=$work/mix.raw start_game --recording "$recording" --out "$work/export"

xdotool key v click 1 # no drips, whose length would depend on how fast this runs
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

look_at -2 0.9 3.1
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
await "the crate showed paint" sees '. > 0.02'
painted=$share

xdotool key e
look_at -1.6 1.2 3
await "the crate was lifted" holds 'last_pose("prop_crate_2")[1] > 0.9'
look_at -1.62 1 2.3
await "it was swung round" holds 'last_pose("prop_crate_2") | .[2] < 2.75 and (.[0] - .[2] + 3.9 | fabs) < 0.1'
# One notch of the wheel at a time, each once the last has shown in the recording.
until holds 'last_pose("prop_crate_2")[2] < 2.4'; do
    reached=$(grep prop_crate_2 "$recording" | jq -Rn '[inputs | fromjson?] | last.position[2]')
    xdotool click 4
    await "it was pushed" holds "last_pose(\"prop_crate_2\")[2] < $reached - 0.065"
done
xdotool key e
await "it landed on the other" holds 'last_pose("prop_crate_2") | .[1] - 0.75 | fabs < 0.02'
look_at -1.35 0.3 3
check "its paint went with it" sees ". < $painted / 4"

look_at -1.4 0.4 3.75
xdotool key e
look_at -0.3 2 0
await "a third crate was swung round" holds 'last_pose("prop_crate_3") | (.[0] + 0.3 | fabs) < 0.2 and .[1] > 1'
xdotool click 3
# Dropped, it would lie at 2.3. Where it ends depends on how it bounces, and may be on top of another prop.
await "the throw went far" holds 'last_pose("prop_crate_3")[2] < 0.5'
xdotool key h
await "it was brought back" holds 'last_pose("prop_crate_3") | hypot(.[0] + 1.62; .[2] - 3.75) < 0.05'

look_at -2 0.9 3.1
catch_up
pictures=("$picture")
for mode in live split; do
    xdotool key Tab
    await "$mode mode showed the wall's paint" sees '. > 0.01'
    check "$mode mode differs from the last" is_true "$(compare -metric AE "${pictures[-1]}" "$picture" null: 2>&1) > 50"
    pictures+=("$picture")
done

xdotool key Tab ctrl+z ctrl+y ctrl+e
await "the export was done" said "Exported to $work/export"
for name in prop_crate_2 warehouse_wall_2; do
    file=$(jq -r ".objects[] | select(.name == \"$name\") | .paint" "$work/export/manifest.json")
    check "$name was exported with paint" is_true "$(convert "$work/export/$file" -channel A -threshold 40% +channel -trim "$work/mark.png" && paint_share "$work/mark.png") > 0.001"
done
check "an untouched crate has no paint" \
    jq -e '.objects[] | select(.name == "prop_crate_4") | .paint == null' "$work/export/manifest.json" >/dev/null
quit_game

check "the stack stands" \
    holds 'last_pose("prop_crate_2") | hypot(.[0] + 1.62; .[2] - 2.3) < 0.25 and (.[1] - 0.75 | fabs) < 0.02'
check "throwing made no splat" holds 'all_of("splat") == []'

"$build/spraybake-cli" bake alley "$recording" --out "$work/baked"
for file in "$work"/baked/*.png; do
    check "bake gives the game's ${file##*/}" cmp "$file" "$work/export/${file##*/}"
done
