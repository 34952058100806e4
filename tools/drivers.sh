#!/usr/bin/env bash
# Compiles the paint shaders with AMD's real driver, on a stand-in device that needs no GPU. It prints what each takes,
# and fails if one would leave too few waves running. It needs Debian 13's mesa-drm-shim.
#
#     tools/drivers.sh SPRAYBAKE_CLI
set -euo pipefail
most_registers=84 # with more, an older Radeon runs only two waves at a time
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A wall, and in front of its right half a sheet of small triangles.
{
    echo -e "o wall\nv -2 -1 0\nv 2 -1 0\nv 2 1 0\nv -2 1 0\nf 1 2 3 4\no leaves"
    for ((i = 0; i < 3000; i++)); do
        row=$((i / 60))
        x=$((700 + i % 60 * 10)) y=$((row * 10 - 250))
        echo -e "v ${x}e-3 ${y}e-3 0.2\nv $((x + 5))e-3 ${y}e-3 0.2\nv ${x}e-3 $((y + 5))e-3 0.2\nf -3 -2 -1"
    done
} >"$work/scene.obj"
# Each form of the UV pass, with and without shadows, and a second layer.
{
    echo '{"spraybake": 2}'
    for x in -1 1; do
        for fields in '"spray"' '"spray", "grain": 0.5' '"spray", "spit": 0.5' '"splat", "seed": 1' \
            '"ball", "radius": 1.2, "layer": 1'; do
            echo "{\"op\": $fields, \"from\": [$x, 0, 1], \"dir\": [0, 0, -1], \"color\": \"#ff0000\", \"angle\": 30, \"amount\": 1}"
        done
    done
} >"$work/painting.jsonl"

for gpu in renoir navi21 navi31; do
    MESA_SHADER_CACHE_DISABLE=true AMDGPU_GPU_ID=$gpu AMD_DEBUG=stats,cs,useaco \
        LD_PRELOAD=/usr/lib/x86_64-linux-gnu/libamdgpu_noop_drm_shim.so \
        "$1" render "$work/scene.obj" "$work/painting.jsonl" --out "$work/view.png" --unlit --size 64x64 2>"$work/log"
    awk -v gpu=$gpu -v most=$most_registers '
        /^Shader Stats:.*\(CS,/ {
            registers = $6; waves = $16; spilled = $22
            printf "%s: %d registers, %d spilled, %d waves\n", gpu, registers, spilled, waves
            failed += spilled > 0 || (gpu == "renoir" && registers > most)
            count++
        }
        END { exit failed > 0 || count < 10 }' "$work/log"
done
