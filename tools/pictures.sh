#!/usr/bin/env bash
# Renders the manual's pictures from the recordings beside them. It needs a build and ImageMagick.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../docs/pictures"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

render() {
    ../../build/spraybake-cli render "${scene:-alley}" "$1.jsonl" --out "$scratch/$1.png" "${@:2}"
}

picture_piece() {
    render piece --size 1600x900 --eye 0.75,1.6,2.1 --target -2,1.62,-0.45 --fov 52
    convert "$scratch/piece.png" -quality 88 piece.jpg
}

picture_sheet() {
    render sheet --size 1600x1000 --eye 0.6,1.57,-5.2 --target -2,1.57,-5.2 --fov 35
    convert "$scratch/sheet.png" -quality 90 -sampling-factor 1x1 sheet.jpg
}

picture_carry() {
    render carry --size 560x360 --eye 0.6,1.15,0 --target -2,1.15,0 --fov 44 --mode split --fps 10
    convert -delay 10 "$scratch"/carry-*.png \( +clone -set delay 150 \) +dither -layers OptimizeFrame carry.gif
}

# These two are drawn large and reduced, because the high preset's filtering takes a software renderer many minutes.
picture_train() {
    scene=yard render train --size 2400x1350 --quality medium --density 140 \
        --eye -7.5,1.2,5.9 --target -14.6,2.45,0.5 --fov 50
    convert "$scratch/train.png" -resize 1600x900 -quality 88 train.jpg
}

# The yard as the game's menu and gallery show it.
picture_yard() {
    echo '{"spraybake": 1}' >"$scratch/bare.jsonl"
    ../../build/spraybake-cli render yard "$scratch/bare.jsonl" --out "$scratch/yard.png" --size 960x540 \
        --quality medium --eye 31,1.3,5.2 --target 18,2.6,0.6 --fov 48
    convert "$scratch/yard.png" -resize 480x270 -quality 88 ../../assets/places/yard.jpg
}

picture_runner() {
    (cd ../.. && /usr/bin/python3 -m tools.generate.runner "$scratch")
    ../../build/spraybake-cli render "$scratch"/runner.{glb,jsonl} --out "$scratch/runner.png" --size 400x300 \
        --eye 1.3,1.6,3.4 --target 0,0.82,0 --fov 35 --fps 15 --until 3.9333
    convert -delay 7 "$scratch"/runner-*.png +dither +map -layers Optimize runner.gif
}

(($#)) || set -- piece sheet carry train yard runner
for name; do
    "picture_$name"
done
