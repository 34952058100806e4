#!/usr/bin/env bash
# The manual's C snippets are compiled as they stand, and run one after another in a program that checks what they did.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

for page in README.md docs/*.md docs/reference/*.md; do
    awk -v stem="$scratch/$(basename "$page" .md)" \
        '/^```/ { inside = $0 == "```c"; count += inside; next } inside { print > (stem "_" count ".inc") }' "$page"
done
sed -n '1,/^}/p' "$scratch/core_3.inc" >"$scratch/core_3.function"
sed -i '1,/^}/d' "$scratch/core_3.inc"

cat >"$scratch/host.c" <<'END'
#include <SDL.h>
#include <SDL_opengl.h>
#include <assert.h>
#include <spraybake/spraybake.h>

static int my_heap[1], pages;
static void *my_allocate(void *user, size_t size) { return *(int *)user = 1, malloc(size); }
static void *my_reallocate(void *user, void *block, size_t size) { return realloc(block, size); }
static void my_release(void *user, void *block) { free(block); }

typedef int texture;
static texture *texture_of(void *user, sb_object object) { return user; }
static void write_rect(texture *to, int x, int y, int width, int height, const void *texels, int stride) { ++*to; }
static void clear_rect(texture *to, int x, int y, int width, int height) {}
#include "core_3.function"

static sb_color color_at(sb_world *world, float x) {
    sb_hit hit = sb_raycast(world, (sb_vec3){x, 0, 1}, (sb_vec3){0, 0, -1}, 2, (sb_object){0});
    sb_paint paint;
    assert(sb_paint_at(world, hit.object, hit.u, hit.v, &paint, NULL) == SB_OK && paint.cover > 0.5f);
    return paint.color;
}

int main(void) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    assert(SDL_GL_CreateContext(SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN)));
    sb_gl_loader loader = (sb_gl_loader)(void (*)(void))SDL_GL_GetProcAddress;
    const float corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    sb_error error = {0};
#include "core_1.inc"
#include "README_1.inc"
    assert(*my_heap && paint.size[0] >= 1024 && color_at(world, 0) == 0xe02010);

    sb_object object;
    sb_object_def object_def = wall_def;
    object_def.pose.position.x = 5;
#include "core_2.inc"
    sb_vec3 nozzle = {0, 0, 1}, aim = {0, 0, -1};
    sb_color team_color = 0x0000ff;
    uint32_t random = 7;
    sb_object shooter = object;
#include "embedding_1.inc"
#include "embedding_2.inc"
    assert(error.code == SB_OK && (color_at(world, 0) & 0xff) > 0xc0);
    assert(sb_raycast(world, (sb_vec3){5, 0, 1}, aim, 2, (sb_object){0}).object.id);

    sb_readback *readback;
    void *renderer = &pages;
#include "core_3.inc"
    assert(sb_readback_update(readback, true, NULL) == SB_OK && pages > 50);
    return 0;
}
END
for snippet in "$scratch"/*.inc; do
    contains "$(<"$scratch/host.c")" "#include \"${snippet##*/}\""
done
read -ra sdl < <(pkg-config --cflags --libs sdl2)
expect 0 cc -Werror -Iengine/include "$scratch/host.c" -o "$scratch/host" -L"$build/engine" -lspraybake "${sdl[@]}"
cd "$scratch"
LD_LIBRARY_PATH=$build/engine expect 0 xvfb-run -a ./host
