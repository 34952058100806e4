#include "effects/mist.h"

#include "base/basics.h"
#include "base/image.h"
#include "gpu/program.h"
#include "shaders/effects/mist.comp.h"
#include "shaders/effects/mist.frag.h"
#include "shaders/effects/mist.geom.h"
#include "shaders/effects/mist.vert.h"

#include <stdlib.h>

// Speed, in distances to the surface a second. With mist.comp's drag it gets there in about a twelfth of a second.
#define LAUNCH_SPEED 15.0f

enum { GROUP = 64, SPRITE_SIZE = 64 };

#define TRAIL_STEP 0.09f // seconds

// The same value in 0 to 1 for the same cell.
static float scatter(int x, int y) {
    uint32_t bits = ((uint32_t)x * 0x9e3779b1U ^ (uint32_t)y * 0x85ebca6bU) * 0x2c1b3c6dU;
    return (float)((bits ^ bits >> 15) * 0x297a2d39U >> 24) / 255;
}

static float sprite_texel(mist_sprite sprite, int x, int y) {
    float u = ((float)x + 0.5f) * 2 / SPRITE_SIZE - 1, v = ((float)y + 0.5f) * 2 / SPRITE_SIZE - 1;
    float inside = fmaxf(0, 1 - 1.1f * (u * u + v * v));
    if (sprite == MIST_DROP)
        return glm_smoothstep(0.1f, 0.55f, inside);
    if (sprite == MIST_SPECKS)
        return inside * (scatter(x, y) > 0.94f ? 1 : 0.08f * inside);
    float wisps = sinf(5 * u + 2 * sinf(4 * v)) * sinf(4.3f * v + 1 + 2 * sinf(3 * u));
    return inside * sqrtf(inside) * (0.5f + 0.15f * wisps + 0.35f * scatter(x, y));
}

// One texture, with the sprites side by side.
static GLuint make_sprites(const GladGLContext *gl) {
    GLubyte texels[SPRITE_SIZE][MIST_SPRITES * SPRITE_SIZE];
    for (int y = 0; y < SPRITE_SIZE; y++)
        for (int x = 0; x < MIST_SPRITES * SPRITE_SIZE; x++)
            texels[y][x] = (GLubyte)(255 * sprite_texel((mist_sprite)(x / SPRITE_SIZE), x % SPRITE_SIZE, y));
    // Unfiltered, they glitter as droplets do, and cost a software renderer much less.
    GLuint texture = image_make_texture(gl, GL_R8, MIST_SPRITES * SPRITE_SIZE, SPRITE_SIZE, GL_NEAREST);
    gl->TextureSubImage2D(texture, 0, 0, 0, MIST_SPRITES * SPRITE_SIZE, SPRITE_SIZE, GL_RED, GL_UNSIGNED_BYTE, texels);
    return texture;
}

static void make_buffers(mist *mist, const GladGLContext *gl) {
    gl->CreateBuffers(1, &mist->particles);
    gl->BindBuffer(GL_ARRAY_BUFFER, mist->particles);
    gl->BufferData(GL_ARRAY_BUFFER, MIST_MAX * sizeof(mist_particle), NULL, GL_DYNAMIC_DRAW);
    gl->ClearBufferData(GL_ARRAY_BUFFER, GL_R32F, GL_RED, GL_FLOAT, NULL);
    gl->CreateBuffers(1, &mist->triangles);
    gl->BindBuffer(GL_ARRAY_BUFFER, mist->triangles);
    gl->BufferData(GL_ARRAY_BUFFER, MIST_COLLIDERS_MAX * sizeof(mist_collider), NULL, GL_DYNAMIC_DRAW);
    gl->CreateVertexArrays(1, &mist->vertices);
    gl->BindVertexArray(mist->vertices);
    gl->BindVertexBuffer(0, mist->particles, 0, sizeof(mist_particle));
    for (GLuint i = 0; i < sizeof(mist_particle) / sizeof(vec4s); i++) {
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribFormat(i, 4, GL_FLOAT, GL_FALSE, i * (GLuint)sizeof(vec4s));
        gl->VertexAttribBinding(i, 0);
    }
}

sb_result mist_create(mist *mist, const GladGLContext *gl, sb_error *error) {
    mist->slots = MIST_MAX;
    mist->sprites = make_sprites(gl);
    make_buffers(mist, gl);
    program_def update_program = {.name = "mist's motion", .compute = shader_effects_mist_comp};
    program_def draw_program = {.name = "mist",
                                .vertex = shader_effects_mist_vert,
                                .geometry = shader_effects_mist_geom,
                                .fragment = shader_effects_mist_frag};
    RETURN_IF_FAILED(program_build(gl, &update_program, &mist->update_program, error));
    return program_build(gl, &draw_program, &mist->draw_program, error);
}

void mist_create_like(mist *cloud, const GladGLContext *gl, const mist *model, int slots) {
    *cloud = (mist){.update_program = model->update_program,
                    .draw_program = model->draw_program,
                    .sprites = model->sprites,
                    .slots = slots};
    make_buffers(cloud, gl);
}

void mist_destroy_buffers(mist *mist, const GladGLContext *gl) {
    gl->DeleteBuffers(1, &mist->particles);
    gl->DeleteBuffers(1, &mist->triangles);
    gl->DeleteVertexArrays(1, &mist->vertices);
}

void mist_destroy(mist *mist, const GladGLContext *gl) {
    gl->DeleteProgram(mist->update_program);
    gl->DeleteProgram(mist->draw_program);
    mist_destroy_buffers(mist, gl);
    gl->DeleteTextures(1, &mist->sprites);
}

void mist_add(mist *mist, const GladGLContext *gl, const mist_particle *particles, int count) {
    for (int i = 0; i < count; i++)
        mist->seconds_left = fmaxf(mist->seconds_left, particles[i].life - particles[i].age);
    while (count > 0) {
        mist->next %= mist->slots;
        int run = count < mist->slots - mist->next ? count : mist->slots - mist->next;
        gl->BindBuffer(GL_ARRAY_BUFFER, mist->particles);
        gl->BufferSubData(GL_ARRAY_BUFFER, mist->next * (GLintptr)sizeof *particles,
                          run * (GLsizeiptr)sizeof *particles, particles);
        mist->next += run;
        particles += run;
        count -= run;
    }
}

void mist_move(mist *mist, const GladGLContext *gl, const mist_colliders *colliders, float seconds, float scale) {
    mist->seconds_left -= seconds;
    gl->BindBuffer(GL_ARRAY_BUFFER, mist->triangles);
    gl->BufferSubData(GL_ARRAY_BUFFER, 0, colliders->count * (GLsizeiptr)sizeof(mist_collider), colliders->items);
    gl->UseProgram(mist->update_program);
    gl->Uniform4fv(0, 1, glms_vec4(colliders->center, colliders->radius).raw);
    gl->Uniform1i(1, colliders->count);
    gl->Uniform1f(2, seconds);
    gl->Uniform1f(3, scale);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, mist->particles);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, mist->triangles);
    gl->DispatchCompute((GLuint)(mist->slots + GROUP - 1) / GROUP, 1, 1);
    gl->MemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                      GL_BUFFER_UPDATE_BARRIER_BIT);
}

void mist_follow_line(mist *mist, vec3s point, float seconds, bool restart) {
    mist->trail_seconds += seconds;
    if (mist->trail_seconds >= TRAIL_STEP) {
        memmove(mist->trail + 1, mist->trail, (MIST_TRAIL - 1) * sizeof *mist->trail);
        mist->trail_seconds = 0;
    }
    for (int i = 0; i < (restart ? MIST_TRAIL : 1); i++)
        mist->trail[i] = point;
}

void mist_draw(const mist *mist, const GladGLContext *gl, const projection_camera *camera, float clear_pixels) {
    vec2s trail[MIST_TRAIL];
    for (int i = 0; i < MIST_TRAIL; i++)
        trail[i] = projection_to_pixels(camera, mist->trail[i]);
    vec2s center = glms_vec2_add(trail[0], camera->half_size);
    gl->Enable(GL_DEPTH_TEST);
    gl->UseProgram(mist->draw_program);
    gl->UniformMatrix4fv(0, 1, GL_FALSE, camera->view.raw[0]);
    gl->UniformMatrix4fv(1, 1, GL_FALSE, camera->projection.raw[0]);
    gl->Uniform1f(2, camera->half_size.y);
    gl->Uniform2fv(3, MIST_TRAIL, trail[0].raw);
    gl->Uniform3f(3 + MIST_TRAIL, center.x, center.y, clear_pixels);
    gl->BindTextureUnit(0, mist->sprites);
    gl->BindVertexArray(mist->vertices);
    gl->DrawArrays(GL_POINTS, 0, mist->slots);
}

static float between(unsigned *random, float low, float high) {
    return glm_lerp(low, high, random_share(random));
}

// Heads for a random place in the cone, widened by `stray` as a share of the flight.
static mist_particle launch(const mist_emitter *emitter, float stray, float speed, unsigned *random) {
    float angle = between(random, 0, 2 * GLM_PIf), out = between(random, 0.05f, 1);
    vec3s travel =
        glms_vec3_sub(projection_landing(&emitter->cone, out * cosf(angle), out * sinf(angle)), emitter->nozzle);
    vec3s aside = {{between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)}};
    travel = vec_along(travel, aside, stray * glms_vec3_norm(travel));
    return (mist_particle){.position = emitter->nozzle,
                           .velocity = glms_vec3_scale(travel, speed * between(random, 0.85f, 1.25f)),
                           .color = glms_vec3_lerp(emitter->color, GLMS_VEC3_ONE, between(random, 0.08f, 0.35f))};
}

mist_particle mist_emit_spray(const mist_emitter *emitter, float seconds, unsigned *random) {
    float kind = between(random, 0, 1);
    bool lingers = kind < 0.36f;
    bool specks = kind > 0.68f;
    mist_particle particle =
        launch(emitter, specks ? 0.09f : 0.04f, emitter->cone.lands ? LAUNCH_SPEED : 0.6f * LAUNCH_SPEED, random);
    float travel = glms_vec3_distance(emitter->nozzle, emitter->cone.point);
    float footprint = glms_vec3_norm(emitter->cone.wide) * emitter->cone.depth;
    particle.age = -between(random, 0, seconds);
    particle.life = lingers ? between(random, 0.5f, MIST_LONGEST_LIFE) : between(random, 0.1f, specks ? 0.35f : 0.15f);
    particle.radius = 0.0025f * emitter->scale;
    particle.growth = fminf(0.5f * footprint / travel + 0.075f, 0.14f) * between(random, 0.7f, 1.2f);
    particle.sprite = specks ? MIST_SPECKS : MIST_PUFF;
    particle.opacity = (specks ? 0.7f : 0.17f) * (0.2f + 0.8f * emitter->strength) / powf(emitter->fineness, 0.85f);
    return particle;
}

mist_particle mist_emit_burst(const mist_emitter *emitter, unsigned *random) {
    bool drop = between(random, 0, 1) < 0.75f;
    mist_particle particle = launch(emitter, 0.02f, (drop ? 0.8f : 1.3f) * LAUNCH_SPEED, random);
    particle.age = -between(random, 0, 0.08f);
    particle.life = between(random, 0.3f, 0.6f);
    particle.radius = between(random, 0.003f, 0.009f) * emitter->scale / sqrtf(emitter->fineness);
    particle.growth = drop ? 0.004f : 0.09f;
    particle.sprite = drop ? MIST_DROP : MIST_SPECKS;
    particle.opacity = drop ? 1 : 0.8f / emitter->fineness;
    return particle;
}
