// Sprays a wall, and asks what stuck.
#include <SDL.h>
#include <spraybake/spraybake.h>
#include <stdio.h>

static bool paint_a_wall(sb_world *world, sb_error *error) {
    const float corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    sb_mesh_def mesh_def = sb_make_mesh_def(corners, 4, indices, 2);
    sb_mesh mesh;
    if (sb_mesh_add(world, &mesh_def, &mesh, error))
        return false;

    sb_object_def wall_def = sb_make_object_def(mesh);
    sb_object wall;
    sb_vec3 nozzle = {0, 0, 1}, aim = {0, 0, -1};
    if (sb_object_add(world, &wall_def, &wall, error) || sb_spray(world, nozzle, aim, 0xe02010, 30, 2, error))
        return false;

    sb_hit hit = sb_raycast(world, nozzle, aim, 4, (sb_object){0});
    sb_paint paint;
    float share;
    if (sb_paint_at(world, wall, hit.u, hit.v, &paint, error) ||
        sb_coverage(world, wall, 0xe02010, 0.1f, &share, error))
        return false;
    printf("The middle is #%06x, and %.0f%% of the wall is red.\n", paint.color, share * 100);
    return true;
}

int main(void) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GLContext context =
        SDL_GL_CreateContext(SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN));

    sb_world_def def = sb_make_world_def((sb_gl_loader)(void (*)(void))SDL_GL_GetProcAddress);
    sb_world *world = NULL;
    sb_error error;
    bool painted = context && sb_world_create(&def, &world, &error) == SB_OK && paint_a_wall(world, &error);
    if (!painted)
        fprintf(stderr, "%s\n", context ? error.message : SDL_GetError());
    sb_world_destroy(world);
    SDL_Quit();
    return !painted;
}
