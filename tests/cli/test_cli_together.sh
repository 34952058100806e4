#!/usr/bin/env bash
# serve and join, on the loopback address.
# shellcheck source=tests/cli/painting.sh
source tests/cli/painting.sh
server=
trap '[[ -z $server ]] || kill -9 "$server"; rm -rf "$scratch"' EXIT

start_server() {
    rm -f ready
    mkfifo ready
    "$cli" serve wall.obj served.jsonl --listen "127.0.0.1:${port:-0}" "$@" >ready 2>>server.log &
    server=$!
    read -r invitation <ready
    port=${invitation%/*}
    port=${port#*:}
}

stop_server() {
    kill "$server"
    wait "$server" || fail "the server's exit status was $?"
    server=
}

picture_of() {
    "$cli" render wall.obj "$1" --out picture.png --size 64x64 --unlit --eye 0,0,1.7 --target 0,0,0
    hues picture.png
}

start_server
[[ $invitation =~ ^127\.0\.0\.1:[0-9]+/[A-Za-z0-9_-]{32}$ ]] || fail "the invitation is '$invitation'"
expect 0 "$cli" join wall.obj "$invitation" --play painting.jsonl --out first.jsonl --name $'Ana\e[2J'
same "$(picture_of first.jsonl)" "red blue"
contains "$(<server.log)" "painter 1 (Ana?[2J) joined"
same "$(jq -sc '[.[].author // empty] | unique' served.jsonl)" "[1]"

# A script's stencil gets a picture number of its painter's.
convert -size 8x8 xc:black stencil.png
jq -nc --arg png "$(base64 -w0 stencil.png)" '{spraybake: 1}, {op: "image", image: 1, png: $png},
    {op: "stencil", image: 1, position: [0, 0, 0.1], rotation: [0, 0, 0, 1], width: 1, height: 1}' >stencil.jsonl
expect 0 "$cli" join wall.obj - --play stencil.jsonl --out second.jsonl <<<"$invitation"
same "$(jq -sc '[.[].image // empty] | unique' served.jsonl)" "[131073]"
cmp <(tail -n +2 second.jsonl) <(tail -n +2 served.jsonl)

# Nothing is replaced, and bad input sends nothing.
cp served.jsonl before.jsonl
expect 1 "$cli" join wall.obj "$invitation" --play painting.jsonl --out painting.jsonl
contains "$stderr" "replaces no file"
expect 1 "$cli" join wall.obj "$invitation" --play painting.jsonl --out missing/none.jsonl
contains "$stderr" "missing/none.jsonl: No such file"
(cat painting.jsonl && echo '{"op": "move", "object": "gone", "position": [0, 0, 0], "rotation": [0, 0, 0, 1]}') >bad.jsonl
expect 1 "$cli" join wall.obj "$invitation" --play bad.jsonl --out none.jsonl
contains "$stderr" "line 4"
sed 's/v 1 1 0/v 1 2 0/' wall.obj >taller.obj
expect 1 "$cli" join taller.obj "$invitation" --play painting.jsonl --out none.jsonl
contains "$stderr" "another model or another version"
expect 1 "$cli" join wall.obj "${invitation%?}" --out none.jsonl
contains "$stderr" "cut short"
expect 1 "$cli" serve wall.obj served.jsonl --listen 127.0.0.1:0
expect 1 "$cli" serve wall.obj other.jsonl --listen "127.0.0.1:$port"
contains "$stderr" "The port is in use"
expect 2 "$cli" serve wall.obj other.jsonl --listen 127.0.0.1
[[ ! -e none.jsonl ]] || fail "a failed join wrote a file"
cmp before.jsonl served.jsonl
stop_server

# A painter who waits for the server does not show the key to the machine's other users.
"$cli" join wall.obj "$invitation" --out none.jsonl 2>/dev/null &
until grep -qaF "$port/****" "/proc/$!/cmdline"; do
    kill -0 $! || fail "the key stayed on the command line"
    sleep 0.05
done
kill -9 $!
expect 1 "$cli" serve taller.obj served.jsonl --listen 127.0.0.1:0
contains "$stderr" "was painted on wall.obj"

first=$invitation
start_server --take-back 1
same "$invitation" "$first"
expect 0 "$cli" join wall.obj "$invitation" --out third.jsonl
same "$(picture_of third.jsonl)" "neither neither"
stop_server
start_server --new-key
[[ $invitation != "$first" ]] || fail "the key is the same"
stop_server
! grep -rlF -e "${first#*/}" -e "${invitation#*/}" . || fail "a file holds the key as text"
