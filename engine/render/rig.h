// What every pass draws with: the scene's shapes and materials on the GPU, the programs, and the frame's uniforms.
#pragma once

#include "paint/view.h"
#include "render/camera.h"
#include "render/climate.h"
#include "render/programs.h"
#include "render/skins.h"
#include "render/vertices.h"

// Texture units, after those of a skin. Passes over the whole picture use the first two for their inputs.
enum {
    UNIT_PAINT = SKIN_MAPS,
    UNIT_FINISH,
    UNIT_PAINTED_AT,
    UNIT_SHADOW,
    UNIT_PROBES,
    UNIT_SURROUNDINGS,
    UNIT_OCCLUSION
};

// Uniform buffer bindings.
enum { BLOCK_FRAME, BLOCK_ZONE };

// What a renderer draws. All of it outlives the renderer.
typedef struct render_source {
    const gpu *gl;
    const scene *scene;
    const live_ring *ring;
    canvas_view (*canvas)(const sb_world *world, uint32_t object_index);
    const sb_world *world;
} render_source;

// One part of one object, as draws.c sorts them.
typedef struct draw_item {
    const object *object;
    const mesh_part *part;
    float order;
} draw_item;

typedef struct rig {
    const gpu *gl;
    const scene *scene;
    render_source source;
    programs programs;
    vertex_sets vertices;
    skins skins;
    climate climate;
    ARRAY(draw_item) items; // with room for every part of every object
    size_t objects_counted, part_count;
    GLuint frame_buffer, empty_array, clouds;
    const canvas_view *stand_in; // if not NULL, it is drawn in place of every canvas

    // These go into the frame's uniforms at the next rig_look_through.
    double time;
    box mirror_box; // stands in for the scene that reflections show; empty if that is endlessly far
    vec3s mirror_eye;
    int tile_shift, tiles_across;
} rig;

// Catches up with what the scene has gained. A zeroed rig needs only its first three fields.
sb_result rig_sync(rig *rig, sb_error *error);
void rig_free(rig *rig);

// Sets the viewport and the frame's uniforms.
void rig_look_through(rig *rig, const camera *camera);
// Binds a texture with its own sampling.
void rig_bind(const rig *rig, GLuint unit, GLuint texture);
// Runs a program over the whole viewport, at the far plane.
void rig_cover(rig *rig, program_kind kind, unsigned variant);
// Fills what nothing was drawn on with the sky or the studio's backdrop.
void rig_draw_background(rig *rig, unsigned variant);
