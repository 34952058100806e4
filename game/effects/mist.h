// The cloud: a ring buffer of particles on the GPU, which a compute shader moves and a geometry shader draws.
#pragma once

#include "effects/mist_colliders.h"

#include <glad/gl.h>

#define MIST_LONGEST_LIFE 0.8f  // seconds
#define MIST_CLOUD_METRES 0.42f // how far it spreads from where it lands

enum { MIST_MAX = 2048 }; // a multiple of the compute shader's group
enum { MIST_TRAIL = 9 };  // as in mist.vert

typedef enum mist_sprite { MIST_PUFF, MIST_SPECKS, MIST_DROP, MIST_SPRITES } mist_sprite;

// As in mist.comp. Lengths are the world's.
typedef struct mist_particle {
    vec3s position;
    float age; // seconds; below 0 it waits, which spreads one frame's particles along their path
    vec3s velocity;
    float life; // the age at which it is gone
    vec3s color;
    float opacity;
    float radius;
    float growth;        // of the radius, as a share of the distance flown
    float sprite;        // a mist_sprite
    float since_contact; // 0 until it meets a surface, then the seconds since
} mist_particle;

typedef struct mist {
    GLuint update_program, draw_program, particles, triangles, vertices, sprites;
    int slots; // how much of the ring is in use; set it to MIST_MAX or less
    int next;
    float seconds_left;      // until the last particle is gone
    vec3s trail[MIST_TRAIL]; // the line's last stretch, newest first
    float trail_seconds;     // since it last moved down one place
} mist;

sb_result mist_create(mist *mist, const GladGLContext *gl, sb_error *error);
void mist_destroy(mist *mist, const GladGLContext *gl);
// Another cloud, which uses the programs and the sprites of `model`. End it with mist_destroy_buffers.
void mist_create_like(mist *cloud, const GladGLContext *gl, const mist *model, int slots);
void mist_destroy_buffers(mist *mist, const GladGLContext *gl);

// The new particles replace the oldest.
void mist_add(mist *mist, const GladGLContext *gl, const mist_particle *particles, int count);
// A particle outside the colliders' bounding sphere stays where it is and fades, since what lies in its way is not
// known.
void mist_move(mist *mist, const GladGLContext *gl, const mist_colliders *colliders, float seconds, float scale);
// Notes where the line is being drawn, `seconds` after the last time. `restart` forgets where it was before.
void mist_follow_line(mist *mist, vec3s point, float seconds, bool restart);
// It thins out over the fresh line, and within `clear_pixels` of its end.
void mist_draw(const mist *mist, const GladGLContext *gl, const projection_camera *camera, float clear_pixels);

// Makes the particles that leave the nozzle: a steady spray, or a splat's burst.
typedef struct mist_emitter {
    vec3s nozzle;         // where the player sees it, which need not be the cone's apex
    projection_cone cone; // the particles head for where it lands
    vec3s color;          // sRGB
    float scale;          // the grip's
    float strength;       // 0 to 1
    float fineness;       // 1 or more: how many times the fewest particles share the work
} mist_emitter;

// `random` is the state of random_share. The particle leaves at some time within the next `seconds`.
mist_particle mist_emit_spray(const mist_emitter *emitter, float seconds, unsigned *random);
mist_particle mist_emit_burst(const mist_emitter *emitter, unsigned *random);
