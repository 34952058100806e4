#!/usr/bin/env bash
# Stacks one crate on another, and throws a third at the far wall.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

start_game --recording "$recording"

look_at -1.4 0.4 3
xdotool key e
look_at -1.6 1.1 3
await "the crate was lifted" holds 'last_pose("prop_crate_2")[1] > 0.8'
look_at -1.62 0.95 2.3
await "it hung over the other" holds 'last_pose("prop_crate_2") | hypot(.[0] + 1.62; .[2] - 2.3) < 0.15'
xdotool key e
await "it landed there" holds 'last_pose("prop_crate_2") | .[1] - 0.75 | fabs < 0.02'

look_at -1.4 0.4 3.75
xdotool key e
look_at 2 1.6 3.6
await "the third crate was swung round" holds 'last_pose("prop_crate_3") | .[0] > 0.3 and .[1] > 1'
xdotool click 3
await "it came down" holds 'last_pose("prop_crate_3")[1] < 0.5'
quit_game

check "the stack stands" holds 'last_pose("prop_crate_2") | hypot(.[0] + 1.62; .[2] - 2.3) < 0.25 and (.[1] - 0.75 | fabs) < 0.02'
check "the throw reached the wall, and stayed this side of it" \
    holds 'all_of("move") | map(select(.object == "prop_crate_3") | .position[0]) | max | . > 1.5 and . < 2'
check "throwing made no splat" holds 'all_of("splat") == []'
