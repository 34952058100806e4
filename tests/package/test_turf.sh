#!/usr/bin/env bash
# The turf-war example plays, draws what it scores, and loads with the score that it was saved with.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
cd "$scratch"

expect 0 "$build/turf" --seconds 5 --save match.save --picture played.png
[[ $stdout =~ ^(5\ s:\ orange\ ([0-9]+)\.[0-9]+%,\ blue\ ([0-9]+)\.[0-9]+%)\;\ ([0-9]+)\ spawns ]] || fail "$stdout"
score=${BASH_REMATCH[1]}
((BASH_REMATCH[2] >= 4 && BASH_REMATCH[3] >= 4)) || fail "a team has too little turf: $stdout"
((BASH_REMATCH[4] > 8)) || fail "none of the 8 bots fell and spawned again: $stdout"

# Below the score bar, the picture has both inks. ImageMagick 7's -fx may print a line of its own first.
for test in 'r > b + 0.4' 'b > r + 0.4'; do
    percent=$(convert played.png -chop 0x16 -scale 25% -fx "$test" -format '%[fx:round(100 * mean)]' info: | tail -n 1)
    ((percent >= 1 && percent <= 20)) || fail "$percent% of the picture has $test"
done

# Pages may lie elsewhere in their texture after loading, which can change how a sample is rounded.
expect 0 "$build/turf" --load match.save --seconds 0 --picture loaded.png
contains "$stdout" "$score;"
expect 0 compare -metric AE -fuzz 1% played.png loaded.png null:

expect 1 "$build/turf" --large --load match.save --seconds 0
contains "$stderr" "match.save: the save does not fit this level: floor has another shape"
