#!/usr/bin/env bash
# Includes between folders run one way. Any folder may use its own headers and the public ones.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

declare -A may_use=(
    [engine/include]=""
    [engine/base]="EGL"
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
    [engine/bake]="base geometry scene painting canvas paint"
    [engine/formats]="base geometry scene events painting canvas bake"
    [engine/render]="base geometry scene painting gpu canvas glad shaders"
    [engine/api]="base geometry scene import export events painting gpu canvas bake formats render shaders"
    [engine/can]="base geometry events/lattice.h"
    [engine/godot]="base geometry"
    [game/base]="common glad SDL"
    [game/input]="game/base SDL"
    [game/ui]="game/base game/input gpu/program.h glad shaders SDL"
    [game/sound]="game/base SDL"
    [game/effects]="game/base gpu/program.h glad shaders"
    [game/physics]="game/base sound/sound.h ode"
    [game/play]="game/base common"
    [game/session]="game/base game/effects game/physics common net SDL"
    [game/screens]="game/base game/input game/ui game/physics game/play game/session net/machine.h"
    [game/app]="game/base game/input game/ui game/sound game/effects game/physics game/play game/session game/screens
        common net glad SDL"
    [game/main.c]="game/app"
    [tools]="common net cli bench glad"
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
        [[ $layer != engine && $layer != game ]] || layer=${file%"/${file#*/*/}"}
        part_of "$header"
        [[ $file != game/* || $header == *..* || ! -f game/$header ]] || part=game/${header%%/*}
        [[ -v may_use[$layer] ]] || echo "$layer has no rule"
        [[ -z $part || $layer =~ ^(engine/)?$part$ || " ${may_use[$layer]-} " =~ [[:space:]]($part|$header)[[:space:]] ]] ||
            echo "$file includes $header"
    done
}

grep -rE --include='*.[ch]' '^#\s*include' engine game tools docs |
    sed -E 's/:#\s*include\s*[<"]([^">]*).*/ \1/' >"$scratch/includes"
contains "$(<"$scratch/includes")" "engine/formats/reader.c base/error.h"
same "$(judge <"$scratch/includes")" ""

# The rules do catch what they are for.
for wrong in "engine/base/a.c api/world.h" "engine/painting/a.c glad/gl.h" "engine/render/a.c SDL.h" \
    "game/app/a.c base/array.h" "game/ui/a.c gpu/state.h" "game/play/a.c session/level.h" \
    "game/session/a.c play/hand.h" "game/screens/a.c app/state.h" "tools/cli/a.c ../../engine/base/array.h"; do
    contains "$(judge <<<"$wrong")" includes
done

# In game/app/, no module includes one that leads back to it. A module is a .c file and its header.
cycles() {
    sed -nE 's|^game/(app/.*)\.[ch] (.*)\.h$|\1 \2|p' | tsort 2>&1 | grep '^tsort' || true
}
same "$(cycles <"$scratch/includes")" ""
contains "$(cycles <<<$'game/app/a.c app/b.h\ngame/app/b.c app/a.h')" loop

# Only the gate changes the game's painting.
changing='\bsb_(apply|spray|move|bend|reset|replay_seek(_for)?|can_update|can_dry|flush_poses|record_rests|set_vertices|load_from_[a-z]+)\('
same "$(grep -rlE --include='*.[ch]' "$changing" game)" game/base/gate.c

# The engine's memory comes from base/memory.h, so that the host's allocator sees all of it.
allocating='(^|[^[:alnum:]_.>])(malloc|calloc|realloc|reallocarray|aligned_alloc|free|strn?dup|v?asprintf|getline)\('
same "$(grep -rnE --include='*.[ch]' --exclude='memory.[ch]' "$allocating" engine || true)" ""
contains "$(grep -E "$allocating" engine/base/memory.c)" "free(block)"
