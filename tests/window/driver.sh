# shellcheck shell=bash
# Plays the real game under Xvfb, as a user would. A test sources this first, with the build folder as its argument.
# Nothing here waits for a length of time: every step waits for something that the game wrote.
set -euo pipefail

# Without -noreset, the server would turn the game away whenever xdotool, its only client, had just left.
if [[ -z ${SPRAYBAKE_TEST_DISPLAY:-} ]]; then
    SPRAYBAKE_TEST_DISPLAY=1 exec xvfb-run -a -s '-noreset -screen 0 800x600x24' bash "$0" "$@"
fi

build=$(realpath "$1")
work=$(mktemp -d)
log=$work/log
recording=$work/painting.jsonl
game=
export XDG_DATA_HOME=$work/data XDG_CONFIG_HOME=$work/config XDG_CACHE_HOME=$work/cache TMPDIR=$work
# Left to follow XDG_CACHE_HOME, the driver's cache would start empty every time.
export MESA_SHADER_CACHE_DIR=${MESA_SHADER_CACHE_DIR:-$build}
export SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy
# SDL unloads the GL driver before leaks are looked for, which makes its memory look lost. tests/game finds the game's.
export LSAN_OPTIONS=detect_leaks=0
unset GIO_LAUNCHED_DESKTOP_FILE DESKTOP_STARTUP_ID

clean_up() {
    local job
    for job in $(jobs -p); do
        kill -9 "$job" 2>/dev/null || true
    done
    rm -rf "$work"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $*" >&2
    cat "$log" >&2
    [[ ! -f $recording ]] || tail -n 5 "$recording" | cut -c 1-300 >&2
    exit 1
}

# check WHAT COMMAND...
check() {
    "${@:2}" || fail "$1"
}

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 120))
    until "${@:2}"; do
        kill -0 "$game" 2>/dev/null || fail "the game ended before $1"
        ((SECONDS < deadline)) || fail "gave up waiting until $1"
        sleep 0.1
    done
}

said() {
    (($(grep -c -- "$1" "$log") >= ${2:-1}))
}

# Tests the recording's events, as an array, with a jq expression. A line that is still being written is left out.
holds() {
    jq -Rne "[inputs | fromjson?] |
        def all_of(\$op): map(select(.op == \$op));
        def last_pose(\$name): all_of(\"move\") | map(select(.object == \$name)) | last.position // [0, -9, 0];
        $1" "$recording" >/dev/null 2>&1
}

has_window() {
    window=$(xdotool search --onlyvisible --all --pid "$game" --name '^Spraybake - ' 2>/dev/null)
}

start_game() {
    "$build/spraybake" --size 320x180 --gl-debug "$@" 2>"$log" &
    game=$!
    await "its window opened" has_window
    xdotool mousemove --window "$window" 160 90
    xdotool key F2
    catch_up
    # Where the alley's camera stands and looks, in the mouse's counts of a tenth of a degree.
    eye=(-0.3 1.62 3.6)
    yaw=-353
    pitch=-6
}

quit_game() {
    xdotool key ctrl+q
    wait "$game" || fail "the game's exit status was $?"
}

# write_wall FILE [HALF_WIDTH]: a model that opens quickly, in the orbit view, and fills the middle of the window.
write_wall() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' 'o wall' "v -${2:-1} -1 0" "v ${2:-1} -1 0" "v ${2:-1} 1 0" "v -${2:-1} 1 0" 'f 1 2 3 4' >"$1"
}

has_splats() {
    holds "all_of(\"splat\") | length == $1"
}

# Returns once the game has taken all input so far, with the frame that it then drew in $picture.
catch_up() {
    local taken
    taken=$(grep -c 'Screenshot saved' "$log" || true)
    xdotool key F12
    await "a screenshot was saved" said 'Screenshot saved' $((taken + 1))
    picture=$(sed -n 's/.*Screenshot saved as //p' "$log" | tail -n 1)
    picture=${picture/#\~/$HOME}
}

# look_at X Y Z
look_at() {
    local to_yaw to_pitch
    read -r to_yaw to_pitch < <(jq -rn "($1 - (${eye[0]})) as \$x | ($2 - ${eye[1]}) as \$y | ($3 - ${eye[2]}) as \$z |
        [atan2(\$x; -\$z), atan2(\$y; hypot(\$x; \$z))] | map(. * 572.958 | round) | @tsv")
    xdotool mousemove_relative -- $((to_yaw - yaw)) $((pitch - to_pitch))
    yaw=$to_yaw
    pitch=$to_pitch
}

# Holds the button until the recording has this many more sprays.
spray_more() {
    local before
    before=$(grep -c '"spray"' "$recording" || true)
    xdotool mousedown 1
    await "the can sprayed" holds "all_of(\"spray\") | length >= $((before + $1))"
}

# Prints the share of a picture's pixels that are the can's first colour, turquoise.
paint_share() {
    convert "$@" -background black -alpha remove -sample '256x256>' -depth 8 rgb:- | od -An -v -tu1 -w3 |
        awk '$2 > 64 && $2 > 1.6 * $1 && $3 > 0.8 * $2 && $3 < 1.25 * $2 { painted++ } END { print painted / NR }'
}

# Takes a picture, and tests the share of paint round its middle, as `.`, with a jq expression. Leaves it in $share.
sees() {
    catch_up
    share=$(paint_share "$picture" -gravity center -crop 40x40+0+0)
    is_true "$share | $1"
}

is_true() {
    jq -ne "$1" >/dev/null
}
