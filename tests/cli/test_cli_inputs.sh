#!/usr/bin/env bash
# No command replaces or deletes a file that it read.
# shellcheck source=tests/cli/painting.sh
source tests/cli/painting.sh

convert -size 4x4 xc:green brick.png
printf 'newmtl brick\nmap_Kd brick.png\n' >wall.mtl
sed -i '1i mtllib wall.mtl\nusemtl brick' wall.obj
mkdir folder
ln -s painting.jsonl soft.png
ln painting.jsonl hard.png
ln painting.jsonl frame-0002.png
ln -s .. folder/up

# refused COMMAND...: it fails, and no file changes.
refused() {
    local before
    before=$(find . -type f ! -name '.std*' -exec cksum {} + | sort)
    expect 1 "$cli" "$@" --density 8
    contains "$stderr" "was read from this file"
    same "$(find . -type f ! -name '.std*' -exec cksum {} + | sort)" "$before"
}

for out in wall.obj wall.mtl brick.png "$scratch/painting.jsonl" folder/../painting.jsonl folder/up/wall.obj soft.png hard.png; do
    refused render wall.obj painting.jsonl --out "$out"
done
refused render wall.obj soft.png --out painting.jsonl
refused render wall.obj painting.jsonl --out frame.png --frames 3
refused photo wall.obj painting.jsonl --out brick.png
refused time-lapse wall.obj painting.jsonl --out painting.jsonl

expect 0 "$cli" bake wall.obj painting.jsonl --out out --density 8
refused bake out/model.glb painting.jsonl --out folder/up/out
# With no .glb files in the new export, these would be deleted.
refused bake out/scene.glb painting.jsonl --out out --glb none
sed -i 's|brick.png|out/wall_color.png|' wall.mtl
refused bake wall.obj painting.jsonl --out out

# An export may lie beside its model.
sed -i 's|out/wall_color.png|brick.png|' wall.mtl
for _ in 1 2; do
    expect 0 "$cli" bake wall.obj painting.jsonl --out . --density 8
done
