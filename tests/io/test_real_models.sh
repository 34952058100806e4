#!/usr/bin/env bash
# Each of assimp's test models in a format of ours is read, or is refused with a cause.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

models=/usr/share/assimp/models
accepted=0
while IFS= read -r -d '' file; do
    status=0
    "$build/spraybake-cli" inspect "$file" --texture-size 64 >/dev/null 2>"$scratch/message" || status=$?
    if ((status == 0)); then
        accepted=$((accepted + 1))
    else
        same "$status $file" "1 $file"
        [[ $(<"$scratch/message") == *"spraybake-cli: $file: "?* ]] || fail "$file: $(<"$scratch/message")"
    fi
done < <(find "$models" -type f -iregex '.*\.\(gltf\|glb\|obj\|fbx\|dae\|ply\|stl\|3ds\)' -print0)
((accepted >= 100)) || fail "only $accepted models were read"

# Draco and plain forms of one model agree.
area() {
    "$build/spraybake-cli" inspect "$models/glTF2/$1" --texture-size 64 --json | jq .area
}
echo "[$(area draco/2CylinderEngine.gltf), $(area 2CylinderEngine-glTF-Binary/2CylinderEngine.glb)]" >"$scratch/areas"
holds '.[0] / .[1] | . > 0.99 and . < 1.01' "$scratch/areas"
