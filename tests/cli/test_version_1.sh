#!/usr/bin/env bash
# A recording from the first release, with every event and field, keeps giving its picture. Neither file may change.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
cd tests/cli

same "$(jq -rs '[.[1:][].op] | unique | join(" ")' version_1.jsonl)" \
    "clear drip image move redo splat spray stencil stroke undo"
expect 0 "$build/spraybake-cli" render version_1.obj version_1.jsonl --out "$scratch/now.png" --unlit \
    --texture-size 512 --size 256x256 --eye 0,0,2 --target 0,0,0 --fov 53.13
same "$stderr" ""

# Drivers may differ a little along edges. The smallest mark covers several hundred pixels.
differing=$(convert "$scratch/now.png" version_1.png -compose difference -composite -separate -evaluate-sequence max \
    -threshold 6% -format '%[fx:round(mean * w * h)]' info:)
((differing <= 60)) || fail "$differing pixels differ from version_1.png"
