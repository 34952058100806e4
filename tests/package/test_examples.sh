#!/usr/bin/env bash
# The two examples paint, in a real window.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

# By the paint formula, cover passes a half within 0.81 of the cone's radius of 0.58 m: 17% of the wall.
expect 0 xvfb-run -a "$build/smallest"
same "$stdout" "The middle is #e02010, and 17% of the wall is red."

# The can stays on the right, so paint on the left got there by turning with the ring. All else is grey.
expect 0 xvfb-run -a "$build/spinning" "$scratch/ring.png"
for left in 0 240; do
    percent=$(convert "$scratch/ring.png" -crop "240x480+$left+0" -colorspace HSB -channel G -separate \
        -threshold 30% -format '%[fx:round(100 * mean)]' info:)
    ((percent >= 5 && percent <= 40)) || fail "$percent% of the half at x = $left is coloured"
done
