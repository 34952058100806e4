# shellcheck shell=bash disable=SC2034
# What a shell test starts from: `root`, `build`, a `scratch` folder that is removed at exit, and checks.
set -euo pipefail
root=$PWD
build=$(realpath "$1")
scratch=$(mktemp -d -t spraybake-test-XXXXXX)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# expect STATUS COMMAND...: runs it, and keeps what it printed in `stdout` and `stderr`.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >"$scratch/.stdout" 2>"$scratch/.stderr" || status=$?
    stdout=$(<"$scratch/.stdout")
    stderr=$(<"$scratch/.stderr")
    ((status == wanted)) || fail "$* gave status $status, not $wanted: $stdout $stderr"
}

same() {
    [[ $1 == "$2" ]] || fail "wanted '$2', got '$1'"
}

contains() {
    [[ $1 == *"$2"* ]] || fail "wanted '$2' in '$1'"
}

# holds CONDITION FILE: the condition is in jq's language.
holds() {
    jq -ne "input | ($1)" "$2" >/dev/null || fail "$1 does not hold in $(head -c 600 "$2")"
}

# hue FILE X Y: which channel stands out in that pixel.
hue() {
    local r g b
    read -r r g b < <(convert "$1" -crop "1x1+$2+$3" -depth 8 rgb:- | od -An -tu1) || fail "$1 has no pixel at $2, $3"
    if ((r > g + 60 && r > b + 60)); then
        echo red
    elif ((b > r + 60 && b > g + 60)); then
        echo blue
    else
        echo neither
    fi
}
