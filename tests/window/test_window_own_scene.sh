#!/usr/bin/env bash
# A recording finds its model without revealing a folder, and is continued on no other scene.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

export HOME=$work/home
write_wall "$HOME/job/models/wall.obj"
recording=$HOME/job/paint/my.jsonl
start_game "$HOME/job/models/wall.obj" --recording "$recording" --texture-size 64
xdotool click 3
quit_game
check "the first line has a relative path" holds '.[0].scene == "../models/wall.obj"'

mv "$HOME/job" "$HOME/done"
recording=$HOME/done/paint/my.jsonl
printf '%s\n' '{"spraybake": 2}' '{"op": "animate", "clip": "Gone", "at": 0}' >>"$recording"
start_game "$recording"
check "an event that does not fit is told of" said 'no longer fit the scene'
xdotool click 3
quit_game
check "the painting goes on after its folder is renamed" has_splats 2
check "the skipped event stays" holds 'all_of("animate") | length == 1'

cp "$recording" "$work/before"
write_wall "$work/wall.obj" 2
for scene in alley "$work/wall.obj"; do
    status=0
    "$build/spraybake" "$scene" --recording "$recording" 2>"$log" || status=$?
    check "$scene is refused" test "$status" = 1
    check "both scenes are named" said "painted on ~/done/models/wall.obj, not on $scene"
done

mv "$HOME/done/models/wall.obj" "$HOME/done/paint/renamed.obj"
start_game "$recording"
check "the missing model is named" said 'wall.obj, which is missing'
check "nothing has been appended" cmp "$work/before" "$recording"
# The browser shows the recording's folder: the way up, the extras, and the model.
xdotool key Down Down Return
await "the painting opened" said 'Opened my'
xdotool mousemove --window "$window" 160 90 click 3
quit_game
check "it goes on under the model's new name" has_splats 3

start_game "$recording"
check "the answer is remembered" test "$(xdotool getwindowname "$window")" = 'Spraybake - renamed.obj'
quit_game
