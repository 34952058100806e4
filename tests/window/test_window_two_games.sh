#!/usr/bin/env bash
# Settings and cans survive two games at once, and a damaged file is kept aside.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

player=$XDG_DATA_HOME/spraybake/player.json
settings=$XDG_CONFIG_HOME/spraybake/settings.json
mkdir -p "${player%/*}" "${settings%/*}"
printf '{"slots": [{"color": "#123' | tee "$work/cans" >"$player"
printf '{"fov": 70} and more' | tee "$work/settings" >"$settings"
write_wall "$work/a/wall.obj"
write_wall "$work/b/wall.obj"

start_game "$work/a/wall.obj" --recording "$work/a/my.jsonl" --texture-size 64
check "both damaged files are told of" said 'is damaged. It is kept as' 2
check "the cans are kept aside" cmp "$work/cans" "$player.damaged"
check "the settings are kept aside" cmp "$work/settings" "$settings.damaged"
first=("$game" "$window" "$log")

# The second game opens on top, and has read both files before either game changes them.
log=$work/second
start_game "$work/b/wall.obj" --recording "$work/b/my.jsonl" --texture-size 64
xdotool key F9 ctrl+2 Escape Up Up Up Left Escape
quit_game

game=${first[0]} window=${first[1]} log=${first[2]}
xdotool windowfocus --sync "$window"
xdotool key F5 ctrl+7 Escape Up Up Right Escape
quit_game
check "each game's can is kept" jq -e '.slots | .[1].cap == "Super-fat" and .[6].cap == "Skinny"' "$player"
check "each game's folder is kept" jq -e '.folders | map(.[-1:]) | sort == ["a", "b"]' "$player"
check "each game's setting is kept" jq -e '.volume == 0.75 and .quality == "low"' "$settings"
