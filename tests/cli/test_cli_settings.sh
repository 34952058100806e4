#!/usr/bin/env bash
# The unit, the up axis, and the settings that a recording remembers; what `inspect` says of clips and losses.
# shellcheck source=tests/cli/painting.sh
source tests/cli/painting.sh

# A square of 500 a side that faces -y, and a line.
printf 'o plate\nv 0 0 0\nv 500 0 0\nv 500 0 500\nv 0 0 500\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\nl 1 3\n' >plate.obj
expect 0 "$cli" inspect plate.obj --unit MM --json
holds '.area == 0.25 and .clips == [] and (.warnings[0] | contains("points and lines"))' <(echo "$stdout")
expect 0 "$cli" inspect plate.obj --unit 0.002
contains "$stdout" "1 m²"
contains "$stdout" "'plate': its points and lines are left out"
expect 2 "$cli" inspect plate.obj --unit furlong
expect 2 "$cli" inspect plate.obj --up w

expect 0 "$cli" inspect "$root/tests/import/flag.dae" --json
holds '.clips == [{name: "wave", duration: 2}]' <(echo "$stdout")

# Only in millimetres and with z up does this ray meet the plate.
cat >plate.jsonl <<'END'
{"spraybake": 1, "unit": 0.001, "up": "z", "uv": "generate", "texture_size": 96}
{"op": "spray", "from": [0.25, 0.25, 1], "dir": [0, 0, -1], "color": "#ff0000", "angle": 10, "amount": 0.1}
END
expect 0 "$cli" bake plate.obj plate.jsonl --out remembered
holds '.objects[0] | .width == 96 and .uv == "generated" and .paint != null' remembered/manifest.json
expect 0 "$cli" bake plate.obj plate.jsonl --out replaced --uv auto --density 256 --up y
holds '.objects[0] | .width >= 128 and .width < 192 and .uv == "kept" and .paint == null' replaced/manifest.json

echo '{"spraybake": 1, "unit": "mm"}' >bad.jsonl
expect 1 "$cli" bake plate.obj bad.jsonl --out bad
contains "$stderr" "bad.jsonl: line 1: unit: must be a number"
