#!/usr/bin/env bash
# The benchmark names its renderer and reports figures. No time is judged here.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

expect 0 "$build/spraybake-cli" bench --only caps --json
echo "$stdout" >"$scratch/caps.json"
holds '(.renderer | length > 0) and (keys == ["caps", "renderer", "software"])' "$scratch/caps.json"
holds '.caps | has("skinny") and has("calligraphy") and all(.value > 0 and .unit != "")' "$scratch/caps.json"
expect 2 "$build/spraybake-cli" bench --only speed
contains "$stderr" "memory, paging"
