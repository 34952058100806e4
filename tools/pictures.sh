#!/usr/bin/env bash
# Renders the manual's pictures from the recordings beside them. It needs a build and ImageMagick.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../docs/pictures"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

render() {
    ../../build/spraybake-cli render alley "$1.jsonl" --out "$scratch/$1.png" "${@:2}"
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

(($#)) || set -- piece sheet carry
for name; do
    "picture_$name"
done
