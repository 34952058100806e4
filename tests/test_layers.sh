#!/usr/bin/env bash
# Includes between folders run one way. Any folder may use its own headers and the public ones.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

declare -A may_use=(
    [engine/include]=""
    [engine/base]=""
    [engine/geometry]="base"
    [engine/animation]="base geometry"
    [engine/unwrap]="base geometry"
    [engine/scene]="base geometry animation unwrap"
    [engine/import]="base geometry animation unwrap scene"
    [engine/export]="base geometry animation unwrap scene"
    [engine/events]="base"
    [engine/painting]="base geometry animation scene events shaders/paint/constants.glsl"
    [engine/gpu]="base glad shaders"
    [engine/canvas]="base geometry scene gpu glad shaders"
    [engine/paint]="base geometry scene painting gpu canvas glad shaders"
    [engine/bake]="base scene painting canvas paint"
    [engine/formats]="base scene events painting canvas bake"
    [engine/render]="base geometry scene painting gpu canvas glad shaders"
    [engine/api]="base scene import export events gpu canvas bake formats render shaders"
    [engine/can]="base geometry"
    [game]="gpu/program.h common glad shaders SDL ode"
    [tools]="common headless cli bench glad EGL"
    [docs]="SDL"
)

# The part of the project, or the platform library, that an include names; nothing for other libraries.
part_of() {
    local first=${1%%/*}
    case $first in
    SDL*) part=SDL ;;
    .. | glad | EGL | ode | shaders | support) part=$first ;;
    *) if [[ -d engine/$first || -d tools/$first ]]; then part=$first; else part=; fi ;;
    esac
}

# Reads lines of "FILE HEADER", and prints those that break the rules.
judge() {
    local file header layer part
    while read -r file header; do
        layer=${file%%/*}
        [[ $layer != engine ]] || layer=${file%"/${file#engine/*/}"}
        [[ $layer != game || $header == *..* || ! -f game/$header ]] || continue
        part_of "$header"
        [[ -v may_use[$layer] ]] || echo "$layer has no rule"
        [[ -z $part || engine/$part == "$layer" || " ${may_use[$layer]-} " =~ \ ($part|$header)\  ]] ||
            echo "$file includes $header"
    done
}

grep -rE --include='*.[ch]' '^#\s*include' engine game tools docs |
    sed -E 's/:#\s*include\s*[<"]([^">]*).*/ \1/' >"$scratch/includes"
contains "$(<"$scratch/includes")" "engine/formats/reader.c base/error.h"
same "$(judge <"$scratch/includes")" ""

# The rules do catch what they are for.
for wrong in "engine/base/a.c api/world.h" "engine/painting/a.c glad/gl.h" "engine/render/a.c SDL.h" \
    "game/a.c base/array.h" "game/a.c gpu/state.h" "tools/cli/a.c ../../engine/base/array.h"; do
    contains "$(judge <<<"$wrong")" includes
done

# The engine's memory comes from base/memory.h, so that the host's allocator sees all of it.
allocating='(^|[^[:alnum:]_.>])(malloc|calloc|realloc|reallocarray|aligned_alloc|free|strn?dup|v?asprintf|getline)\('
same "$(grep -rnE --include='*.[ch]' --exclude='memory.[ch]' "$allocating" engine || true)" ""
contains "$(grep -E "$allocating" engine/base/memory.c)" "free(block)"
