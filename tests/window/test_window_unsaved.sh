#!/usr/bin/env bash
# What the game shows is on the disk, or the screen says that it is not, and no way out drops it without asking.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

# Tests whether the band along the bottom of the window is the red of NOT SAVED.
shows_band() {
    catch_up
    convert "$picture" -gravity south -crop x6+0+0 -depth 8 rgb:- | od -An -v -tu1 -w3 |
        awk -v wanted="$1" '$1 > 240 && $2 < 130 && $3 < 120 { red++ } END { exit (red / NR > 0.5) != wanted }'
}

# splat COUNT: throws one, after which the recording has this many.
splat() {
    xdotool click 3
    await "splat $1 was in $recording" has_splats "$1"
}

export HOME=$work/home
write_wall "$HOME/wall.obj"
recording=$HOME/art/my.jsonl
start_game "$HOME/wall.obj" --recording "$recording" --texture-size 64
splat 1
cp "$recording" "$work/synced"
mv "$work/synced" "$recording"
splat 2
rm "$recording"
splat 3
check "a saved painting has no band" shows_band 0

printf '{"spraybake": 1}\n{"op": "stroke"}\n' | tee "$work/theirs" >"$recording"
recording=$HOME/art/my_2.jsonl
splat 4
check "the copy is named" said 'goes on in ~/art/my_2.jsonl'
check "the other program's file is left alone" cmp "$work/theirs" "$HOME/art/my.jsonl"

mv "$HOME/art" "$HOME/renamed"
xdotool click 3
await "the screen said NOT SAVED" shows_band 1
mv "$HOME/renamed" "$HOME/art"
await "saving was tried again" has_splats 5
await "the band went" shows_band 0

mv "$HOME/art" "$HOME/renamed"
xdotool click 3 key ctrl+n
await "New asked first" said 'asks first'
xdotool key Escape ctrl+q
await "quitting asked first" said 'asks first' 2
check "the band shows over a panel" shows_band 1
# The browser starts at home, since the recent folder is gone. The game quits once the painting is saved.
xdotool key ctrl+s ctrl+s
wait "$game" || fail "the exit status was $? with nothing lost"
recording=$HOME/my_2.jsonl
check "the whole painting is in the other folder" has_splats 6
check "it names its model from there" holds '.[0].scene == "wall.obj"'

# With a file in the way of the game's folder, the very first write fails.
block() {
    rm -rf "$XDG_DATA_HOME"
    mkdir -p "$XDG_DATA_HOME/spraybake"
    touch "$XDG_DATA_HOME/spraybake/paintings"
    start_game "$HOME/wall.obj" --texture-size 64
    xdotool click 3
    check "a failed first write is shown" shows_band 1
}

block
rm "$XDG_DATA_HOME/spraybake/paintings"
await "the first write was tried again" said 'Saving works again'
quit_game
recording=$(echo "$XDG_DATA_HOME"/spraybake/paintings/wall-*/*.jsonl)
check "one file has the painting" has_splats 1

block
xdotool key ctrl+n Up Return
await "the player gave the paint up" said 'New painting$'
xdotool click 3
catch_up
kill -TERM "$game"
status=0
wait "$game" || status=$?
check "lost paint gives status 1" test "$status" = 1
recording=$(sed -n 's/.*only in the temporary file //p' "$log")
check "a signal leaves the paint in a temporary file" has_splats 1
