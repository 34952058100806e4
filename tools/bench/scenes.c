#include "bench/scenes.h"

#include "common/assets.h"

#include <math.h>
#include <stdlib.h>

static sb_world *create(bench *bench, int size, float density) {
    sb_world_def def = sb_make_world_def(sb_context_loader);
    def.texture_size = size;
    def.density = density;
    assets_world_def("alley", &def);
    sb_world *world;
    bench_check(bench, sb_world_create(&def, &world, &bench->error));
    return world;
}

sb_world *scenes_empty(bench *bench, int size) {
    return create(bench, size, SCENES_DENSITY);
}

sb_world *scenes_built_in(bench *bench, const char *scene, float density) {
    sb_world *world = create(bench, 0, density);
    char *path = bench_have(assets_scene_path(scene));
    bench_check(bench, sb_world_load(world, path, &bench->error));
    free(path);
    return world;
}

sb_world *scenes_alley(bench *bench) {
    return scenes_built_in(bench, "alley", SCENES_DENSITY);
}

sb_mesh scenes_sheet(bench *bench, sb_world *world, float side, uint32_t cells, float bulge) {
    uint32_t row = cells + 1, *indices = bench_have(calloc((size_t)cells * cells, 6 * sizeof *indices)),
             *next = indices;
    sb_vec3 *positions = bench_have(calloc((size_t)row * row, sizeof *positions));
    sb_vec3 *normals = bench_have(calloc((size_t)row * row, sizeof *normals));
    float(*uvs)[2] = bench_have(calloc((size_t)row * row, sizeof *uvs));
    for (uint32_t v = 0; v < row * row; v++) {
        uint32_t column = v % row, line = v / row;
        uvs[v][0] = (float)column / (float)cells, uvs[v][1] = (float)line / (float)cells;
        float x = (uvs[v][0] - 0.5f) * side, y = (uvs[v][1] - 0.5f) * side;
        positions[v] = (sb_vec3){x, y, bulge * (sinf(9 * x) + sinf(9 * y))};
        normals[v] = (sb_vec3){-9 * bulge * cosf(9 * x), -9 * bulge * cosf(9 * y), 1};
        const uint32_t quad[] = {v, v + 1, v + row + 1, v, v + row + 1, v + row};
        for (int i = 0; i < 6 && column < cells && line < cells; i++)
            *next++ = quad[i];
    }
    sb_mesh_def def = sb_make_mesh_def(&positions->x, row * row, indices, 2 * cells * cells);
    def.normals = &normals->x;
    def.uvs = uvs[0];
    sb_mesh mesh;
    bench_check(bench, sb_mesh_add(world, &def, &mesh, &bench->error));
    free(indices);
    free(positions);
    free(normals);
    free(uvs);
    return mesh;
}

sb_object scenes_place(bench *bench, sb_world *world, sb_mesh mesh, sb_vec3 at) {
    sb_object_def def = sb_make_object_def(mesh);
    def.pose.position = at;
    sb_object object;
    bench_check(bench, sb_object_add(world, &def, &object, &bench->error));
    return object;
}

timing scenes_bake(bench *bench, sb_world *world, const sb_event *events, int count) {
    bench_start(bench);
    for (int i = 0; i < count; i++)
        bench_check(bench, sb_apply(world, &events[i], &bench->error));
    bench_check(bench, sb_update(world, &bench->error));
    return bench_stop(bench);
}

screen scenes_open_screen(bench *bench, sb_world *world) {
    const GladGLContext *gl = &bench->gl;
    screen made = {.view = bench->software ? sb_make_view(640, 360) : sb_make_view(1920, 1080)};
    sb_view_frame(&made.view, world);
    gl->CreateTextures(GL_TEXTURE_2D, 1, &made.texture);
    gl->TextureStorage2D(made.texture, 1, GL_RGBA8, made.view.width, made.view.height);
    gl->CreateFramebuffers(1, &made.view.framebuffer);
    gl->NamedFramebufferTexture(made.view.framebuffer, GL_COLOR_ATTACHMENT0, made.texture, 0);
    bench_check(bench, sb_renderer_create(world, &made.renderer, &bench->error));
    bench_check(bench, sb_render(made.renderer, &made.view, &bench->error));
    return made;
}

void scenes_close_screen(bench *bench, screen *screen) {
    sb_renderer_destroy(screen->renderer);
    bench->gl.DeleteFramebuffers(1, &screen->view.framebuffer);
    bench->gl.DeleteTextures(1, &screen->texture);
}

sb_grip scenes_scribble(double time, float along) {
    sb_grip grip = sb_make_grip();
    grip.time = time;
    grip.nozzle = (sb_vec3){-1.75f, (float)(1.6 + 0.8 * sin(1.27 * time)), along + (float)(1.5 * sin(0.73 * time))};
    grip.aim = (sb_vec3){-1, 0, 0};
    grip.pressure = 1;
    grip.color = sb_random_color((uint32_t)(time / 2));
    return grip;
}
