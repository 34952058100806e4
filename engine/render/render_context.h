// What every pass draws with: the scene's shapes and materials on the GPU, the programs, and the frame's uniforms.
#pragma once

#include "canvas/canvas_store.h"
#include "render/camera.h"
#include "render/environment.h"
#include "render/gpu_materials.h"
#include "render/live_ring.h"
#include "render/programs.h"
#include "render/vertex_buffers.h"

// Texture units, after those of a material. Passes over the whole picture use the first two for their inputs.
enum {
    UNIT_PAINT = MAP_COMMON,
    UNIT_WETNESS = UNIT_PAINT + 2,
    UNIT_SHADOW,
    UNIT_PROBES,
    UNIT_REFLECTION_MAP,
    UNIT_OCCLUSION,
    UNIT_LAMPS,
    UNIT_RARE_MAPS, // the first of a material's maps from MAP_COMMON on
    UNIT_PAGE_TABLE = 15
};

// Uniform buffer bindings.
enum { BLOCK_FRAME, BLOCK_LIGHT_VOLUME, BLOCK_LAMPS };

// What a renderer draws. All of it outlives the renderer.
typedef struct render_source {
    const gpu *gl;
    const painting *painting;
    const canvas_store *store;
    sb_world *world; // for the API alone
} render_source;

// One part of one object, as draw_list.c sorts them.
typedef struct draw_item {
    const object *object;
    const mesh_part *part;
    float order;    // by distance
    uint32_t round; // this and the next are for draw_list_sort_by_state
    uint64_t state; // its shader's variant, and its material
} draw_item;

typedef struct render_context {
    const gpu *gl;
    const scene *scene;
    render_source source;
    programs programs;
    vertex_buffers vertices;
    gpu_materials materials;
    environment environment;
    live_ring ring;
    ARRAY(draw_item) items;    // with room for every part of every object
    uint64_t counted_revision; // the scene's, when its parts were counted
    size_t part_count;
    GLuint frame_buffer, empty_array, clouds;
    const canvas_view *placeholder_canvas; // if not NULL, it is drawn in place of every canvas
    float paint_taps;                      // the most samples that anisotropic filtering takes of the paint

    // These go into the frame's uniforms at the next render_context_set_camera.
    double time;
    float torch;
    float exposure;     // stops
    box reflection_box; // the proxy box for parallax-corrected reflections
    vec3s reflection_origin;
    int tile_shift, tiles_across;
} render_context;

// Uploads the shapes and materials that the scene has gained. A zeroed context needs only its first three fields.
sb_result render_context_sync(render_context *context, sb_error *error);
void render_context_free(render_context *context);

// Sets the viewport and the frame's uniforms.
void render_context_set_camera(render_context *context, const camera *camera);
// Binds a texture with no sampler object, so that its own parameters apply.
void render_context_bind(const render_context *context, GLuint unit, GLuint texture);
// Runs a program over the whole viewport, at the far plane.
void render_context_draw_fullscreen(render_context *context, program_kind kind, unsigned variant);
// Fills what nothing was drawn on with the sky or the studio's backdrop.
void render_context_draw_background(render_context *context, unsigned variant);
