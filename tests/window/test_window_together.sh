#!/usr/bin/env bash
# The game joins a server with --join, paints on while that is dead, and keeps the whole painting.
# shellcheck source=tests/window/driver.sh
source "$(dirname "$0")/driver.sh"

start_server() {
    rm -f "$work/invitation"
    "$build/spraybake-cli" serve "$work/wall.obj" "$recording" --listen "$1" >"$work/invitation" 2>"$work/server.log" &
    server=$!
    game=$server await "the server was ready" test -s "$work/invitation"
    invitation=$(<"$work/invitation")
}

touch "$log"
write_wall "$work/wall.obj"
start_server 127.0.0.1:0

"$build/spraybake" --size 320x180 --join "$invitation" 2>"$log" && fail "the game joined without the model"
check "it names the model" said 'The server paints on wall.obj'

start_game "$work/wall.obj" --join "$invitation"
! grep -qaF "${invitation##*/}" "/proc/$game/cmdline" || fail "the key stayed on the command line"
xdotool click 3
await "the server stored the splat" has_splats 1

kill -9 "$server"
wait "$server" 2>/dev/null || true
xdotool click 3
await "the game noticed" said 'The link is down'
start_server "${invitation%/*}"
await "the second splat arrived" has_splats 2
await "the game said so" said 'The link is back'
quit_game

check "the guest's copy has the server's events" \
    cmp <(tail -n +2 "$recording") <(tail -n +2 "$XDG_DATA_HOME"/spraybake/paintings/*/current)
check "no file holds the key" test -z "$(grep -rlF -e "${invitation#*/}" "$work" --exclude=invitation)"
