#!/usr/bin/env bash
# Nothing from outside a model's folder enters its export, but the pixels of a picture that a surface shows.
# shellcheck source=tests/cli/painting.sh
source tests/cli/painting.sh

secret="a private note that is long enough to fill a buffer view"
mkdir download download-2 textures
echo "$secret" | tee notes.txt >download-2/notes.txt
convert -size 8x8 xc:'#00ff00' -set comment "$secret" PNG24:textures/green.png
echo "$secret" >>textures/green.png
grep -q "$secret" textures/green.png
ln -s ../notes.txt download/link.bin
ln -s .. download/up
mkfifo pipe download/own-pipe

# The wall as a glTF file, with its buffer beside it.
expect 0 "$cli" bake wall.obj painting.jsonl --out plain --density 8
glb_json() {
    head -c $((20 + $(od -An -tu4 -j12 -N4 "$1"))) "$1" | tail -c +21
}
glb_binary() {
    tail -c +$((29 + $(od -An -tu4 -j12 -N4 "$1"))) "$1"
}
glb_binary plain/model.glb >download/wall.bin
glb_json plain/model.glb | jq '.buffers[0].uri = "wall.bin" | del(.images, .textures) | .materials = [{}, {}] |
    .meshes[0].primitives[0].material = 0' >wall.json

# edit FILTER [URI]: writes download/wall.gltf.
edit() {
    jq --arg uri "${2-}" "$1" wall.json >download/wall.gltf
}

# bake STATUS MODEL
bake() {
    rm -rf out
    expect "$1" "$cli" bake "$2" painting.jsonl --out out --density 8
    if grep -rqsF -e "$secret" -e "${scratch##*/}" out; then
        fail "the export of $2 holds private text"
    fi
}

# The size and the first pixel of image 0 in model.glb.
first_image() {
    local offset length
    read -r offset length < <(glb_json out/model.glb | jq -r '.bufferViews[.images[0].bufferView] | "\(.byteOffset) \(.byteLength)"')
    glb_binary out/model.glb >binary
    dd if=binary of=image.png iflag=skip_bytes,count_bytes skip="$offset" count="$length" status=none
    convert image.png -format '%w %[fx:r]%[fx:g]%[fx:b]' info:
}

# shellcheck disable=SC2016
{
    as_buffer='.buffers += [{uri: $uri, byteLength: 56}] | .bufferViews += [{buffer: 1, byteLength: 56}]'
    as_image='.images = [{uri: $uri}] | .textures = [{source: 0}]'
}
shown="$as_image | .materials[0].pbrMetallicRoughness.baseColorTexture.index = 0"

for uri in ../notes.txt '..\notes.txt' %2e%2e%2fNOTES.txt "$scratch/notes.txt" link.bin up/notes.txt \
    ../download-2/notes.txt; do
    edit "$as_buffer" "$uri"
    bake 1 download/wall.gltf
    contains "$stderr" "$uri: it lies outside the model's folder"
done
for uri in "file://$scratch/notes.txt" ../pipe own-pipe /dev/zero; do
    edit "$as_buffer" "$uri"
    bake 1 download/wall.gltf
    contains "$stderr" "$uri is missing"
done

# A link to a model has the folder of that model, and not its own.
ln -s download/wall.gltf linked.gltf
edit "$as_buffer" notes.txt
bake 1 linked.gltf
contains "$stderr" outside
edit .
bake 0 linked.gltf

for uri in ../textures/green.png "$scratch/textures/green.png" green.png; do
    edit "$shown" "$uri"
    bake 0 download/wall.gltf
    same "$stderr" ""
    same "$(first_image)" "8 010"
done
edit "$as_image | .materials[0].extensions.KHR_materials_sheen.sheenColorTexture.index = 0" green.png
bake 0 download/wall.gltf
same "$(first_image)" "8 010"

convert textures/green.png -define webp:lossless=true textures/green.webp
edit "$shown | .textures = [{extensions: {EXT_texture_webp: {source: 0}}}]" green.webp
bake 0 download/wall.gltf
same "$(first_image)" "8 010"
glb_json out/model.glb >model.json
holds '.textures[0] == {source: 0}' model.json

for use in . '.materials[1].emissiveTexture.index = 0' '.materials[0].extensions.ACME_hidden.hiddenTexture.index = 0' \
    '.materials[1].emissiveTexture.index = 0 | .meshes += [.meshes[0] | .primitives[0].material = 1]'; do
    edit "$as_image | $use" ../textures/green.png
    bake 0 download/wall.gltf
    contains "$stderr" "../textures/green.png is left out"
    same "$(first_image)" "1 111"
done

# These only start as pictures do. The last would be a grey TGA of the text.
{ head -c 33 textures/green.png && echo "$secret"; } >cut.png
printf '\xabKTX 20\xbb\r\n\x1a\n%s' "$secret" >texture.ktx2
printf '\0\0\3\0\0\0\0\0\0\0\0\0\x38\0\1\0\x08\0%s' "$secret" >data.db
for uri in ../notes.txt ../cut.png ../texture.ktx2 ../data.db "$scratch/absent.png" "${scratch//\//%2F}%2Fabsent.png"; do
    edit "$shown" "$uri"
    bake 0 download/wall.gltf
    contains "$stderr" "texture $uri: "
    glb_json out/model.glb >model.json
    holds '.images[0].bufferView == null' model.json
done

# What assimp asks for goes the same way.
printf 'newmtl paint\nKd 0.25 0 0\nmap_Kd ../textures/green.png\nmap_d ../textures/green.png\n' >wall.mtl
printf 'mtllib ../wall.mtl\nusemtl paint\n' | cat - wall.obj >download/wall.obj
bake 0 "$scratch/download/wall.obj"
contains "$stderr" "../wall.mtl: it lies outside the model's folder"
[[ $(glb_json out/model.glb) != *@(green|0.25,0,0)* ]] || fail "the material library was read"
printf 'newmtl paint\nmap_Kd %s\nmap_Pr green.png\n' "$scratch/textures/green.png" >download/wall.mtl
bake 0 "$scratch/download/wall.obj"
same "$stderr" ""
same "$(first_image)" "8 010"

cp /usr/share/assimp/models/glTF/BoxTextured-glTF/BoxTextured.bin box.bin
jq '.buffers[].uri = "../box.bin"' /usr/share/assimp/models/glTF/BoxTextured-glTF/BoxTextured.gltf >download/old.gltf
bake 1 download/old.gltf
contains "$stderr" "box.bin: it lies outside the model's folder"
