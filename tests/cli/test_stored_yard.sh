#!/usr/bin/env bash
# A recording of the yard bakes to the paint that it gave with release 1.1's yard. It paints a door, the seats of a car,
# a wagon's end, the wall, and the substation through its fence. Neither file may change.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
cd tests/cli

expect 0 "$build/spraybake-cli" bake yard stored_yard.jsonl --out "$scratch/export" --density 64
convert -background none "$scratch"/export/{car_2,car_2_fittings,car_2_door_1,van_1,wall_4,substation}_paint.png -append \
    -background black -alpha remove "$scratch/now.png"
same "$(identify -format %wx%h "$scratch/now.png")" "$(identify -format %wx%h stored_yard.png)"

# Drivers may differ a little along edges. The smallest mark covers several hundred texels.
differing=$(convert "$scratch/now.png" stored_yard.png -compose difference -composite -separate -evaluate-sequence max \
    -threshold 6% -format '%[fx:round(mean * w * h)]' info:)
((differing <= 60)) || fail "$differing texels differ from stored_yard.png"
