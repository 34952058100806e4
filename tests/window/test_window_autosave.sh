#!/usr/bin/env bash
# A painting survives kill -9, a resize in mid-spray, a second game and SIGTERM.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

start_game alley
recording=$(realpath "$XDG_DATA_HOME/spraybake/paintings/alley-1/current")
spray_more 30
xdotool windowsize "$window" 400 200
spray_more 30
kill -9 "$game"
wait "$game" 2>/dev/null || true
xdotool mouseup 1
cp "$recording" "$work/before"
printf '{"op": "spr' >>"$recording"

start_game alley
check "the torn line is reported" said 'was cut short'
await "the paint was back" sees '. > 0.005'
xdotool click 3
await "painting went on" holds 'all_of("splat") != []'
check "nothing was lost" cmp -n "$(stat -c %s "$work/before")" "$work/before" "$recording"
check "every line is whole" jq -e . "$recording" >/dev/null
check "the clock went on" holds 'map(.t | numbers) | . == sort'

"$build/spraybake" --size 160x90 2>"$work/second" &
second=$!
await "a second game took a file of its own" grep -q 'Another game has this painting open' "$work/second"
kill -TERM "$second" "$game"
check "the second game quits cleanly" wait "$second"
check "SIGTERM quits cleanly" wait "$game"
check "the first game's painting is still the current one" \
    test "$(realpath "$XDG_DATA_HOME/spraybake/paintings/alley-1/current")" = "$recording"
check "canvases were cached" compgen -G "$XDG_CACHE_HOME/spraybake/*.canvases" >/dev/null
