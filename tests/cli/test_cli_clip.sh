#!/usr/bin/env bash
# `render --clip`: a picture in a clip's pose, and frames that play it.
# shellcheck source=tests/cli/painting.sh
source tests/cli/painting.sh

# A triangle around x = -0.5, which the clip "Slide" carries to x = 0.5 in a second.
data=$(python3 -c 'import base64, struct
print(base64.b64encode(struct.pack("<17f", -1, -.5, 0, 0, -.5, 0, -.5, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0)).decode())')
cat >sail.gltf <<END
{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 68, "uri": "data:application/octet-stream;base64,$data"}],
 "bufferViews": [{"buffer": 0, "byteLength": 68}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
               {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
               {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}],
 "animations": [{"name": "Slide", "samplers": [{"input": 1, "output": 2}],
                 "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}
END

render() {
    "$cli" render sail.gltf painting.jsonl --texture-size 64 --size 64x64 --eye 0,0,2 --target 0,0,0 --fov 53.13 \
        --unlit "$@"
}

expect 0 render --out end.png --clip 0 --at 1
same "$(hues end.png)" "neither red"
expect 0 render --out f.png --clip slide --fps 2 --until 1.5
same "$(hues f-0001.png)" "red neither"
cmp f-0003.png end.png
cmp f-0004.png f-0002.png
expect 0 render --out bare.png --clip Slide --frames 2 --time 0.5
same "$(hues bare-0002.png)" "neither neither"

expect 1 render --out refused.png --clip Run
contains "$stderr" "sail.gltf has no clip 'Run'"
expect 1 render --out refused.png --clip 1
expect 2 render --out refused.png --at 1
contains "$stderr" "--at needs --clip"
